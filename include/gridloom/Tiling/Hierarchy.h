//===- Hierarchy.h - A machine's memories, as levels ------------*- C++ -*-===//

#ifndef GRIDLOOM_TILING_HIERARCHY_H
#define GRIDLOOM_TILING_HIERARCHY_H

#include "gridloom/Machine/Description.h"

#include <array>

namespace mlir::grid::tiling {

/// The memories of a machine with stores, numbered as its stores are and with
/// the processors' own after them. Each store is a level, except that a store
/// of inputs shares one with a store of outputs next to it.
class Hierarchy {
public:
  /// `machine` must have stores, and give the processors' memory.
  explicit Hierarchy(const Description &machine);

  /// The levels of stores. The processors are the level of this number.
  unsigned getNumLevels() const { return levels.size(); }
  unsigned getProcessors() const { return machine.stores.size(); }
  /// The memory that holds such operands at `level`, unless they go around it.
  std::optional<unsigned> getMemory(unsigned level, bool isOutput) const {
    return level == levels.size() ? getProcessors() : levels[level][isOutput];
  }

  /// The store from which such operands come to `level`.
  unsigned getSource(unsigned level, bool isOutput) const;

  std::string getLevelName(unsigned level) const;
  std::string getMemoryName(unsigned memory) const;

  Description machine;
  /// What tiles may take in each memory.
  SmallVector<Capacity> room;

private:
  SmallVector<std::array<std::optional<unsigned>, 2>, 4> levels;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_TILING_HIERARCHY_H

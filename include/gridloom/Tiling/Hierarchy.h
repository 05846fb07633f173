//===- Hierarchy.h - The levels of memory of a machine ----------*- C++ -*-===//

#ifndef GRIDLOOM_TILING_HIERARCHY_H
#define GRIDLOOM_TILING_HIERARCHY_H

#include "gridloom/Machine/Description.h"
#include "gridloom/Tiling/Problem.h"

namespace mlir::grid::tiling {

/// The memories of a machine with stores. They are numbered as its stores are,
/// then comes a processor's general memory, and then its further ones.
class Hierarchy {
public:
  /// `machine` must have stores, and give the processors' memory.
  explicit Hierarchy(const Description &machine);

  /// The levels of stores. The processors are the level of this number.
  unsigned getNumLevels() const { return levels.size() - 1; }
  /// The number of the general memory.
  unsigned getProcessors() const { return machine.stores.size(); }

  /// The memory that holds tiles of `operand` at `level`, unless it goes around
  /// that level, or resides there or further in.
  std::optional<unsigned> getMemory(unsigned level,
                                    const Operand &operand) const;
  /// The store from which it comes to `level`.
  unsigned getSource(unsigned level, const Operand &operand) const;

  /// Whether arrays may stay in `store` from one statement to the next.
  bool canKeep(unsigned store) const {
    return machine.stores[store].holds.isAll() &&
           !machine.stores[store].isReplicated();
  }

  /// The energy of reading one value of `operand` in `memory`, and of writing
  /// one.
  double getReadPrice(unsigned memory, const Operand &operand) const {
    return getPrice(memory).read.toDouble() *
           machine.countWords(operand.wordBytes);
  }
  double getWritePrice(unsigned memory, const Operand &operand) const {
    return getPrice(memory).write.toDouble() *
           machine.countWords(operand.wordBytes);
  }
  /// The steps for which one value keeps a copy of `store` busy.
  double getStepsPerValue(unsigned store, const Operand &operand) const;
  /// The energy of one instance's operations, loads and stores.
  double getInstancePrice(const Problem &problem) const;

  /// What the tiles of all copies of a memory may take together.
  Capacity getPooledRoom(unsigned memory) const;

  std::string getLevelName(unsigned level) const;
  std::string getMemoryName(unsigned memory) const;

  Description machine;
  /// What tiles may take in each memory, or in each copy of it. The rest of its
  /// capacity is taken by the arrays that reside there.
  SmallVector<Capacity> room;

private:
  AccessPrice getPrice(unsigned memory) const;

  SmallVector<SmallVector<unsigned, 2>, 4> levels;
  /// For each memory.
  SmallVector<Holds, 4> holds;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_TILING_HIERARCHY_H

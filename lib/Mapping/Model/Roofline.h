//===- Roofline.h - What a statement costs, before it is tiled --*- C++ -*-===//
//
// To choose what to fuse, thousands of statements must be priced, each for a
// part of its loops and with a part of the buffer. That leaves no time to
// search their tilings. This model grows one tile greedily for the store and
// one for a processor, and takes the processors to share the work evenly.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_MAPPING_MODEL_ROOFLINE_H
#define GRIDLOOM_LIB_MAPPING_MODEL_ROOFLINE_H

#include "Goal.h"

#include "gridloom/Tiling/Hierarchy.h"

#include "llvm/ADT/StringMap.h"

#include <deque>

namespace mlir::grid::tiling {

inline double real(int64_t number) { return static_cast<double>(number); }

/// Spells out all of `problem` that its costs depend on.
std::string getSignature(const Problem &problem);

/// A run of a statement, or of a part of it.
struct Load {
  /// From `Roofline::intern`.
  const Problem *problem;
  Sizes extents;
  /// For each operand, whether it comes from the outermost store.
  SmallVector<bool, 8> isStreamed;
  /// Whether its output goes on from an earlier run, whatever the problem says.
  bool goesOn = false;
};

class Roofline {
public:
  /// Operands that are not streamed reside in `store`.
  Roofline(const Hierarchy &hierarchy, unsigned store)
      : hierarchy(hierarchy), store(store) {}

  /// The one copy of all problems that are equal to this.
  const Problem *intern(const Problem &problem);
  /// The tiles of the streamed operands have `room` in the store.
  Metrics get(const Load &load, int64_t room);
  /// Of one transfer between the store and the outermost.
  Metrics getMove(double values, int64_t wordBytes) const;

private:
  double getSize(unsigned memory, const Operand &operand) const;
  Metrics getOuter(const Load &load, int64_t room) const;
  Metrics getInner(const Load &load, int64_t room) const;

  const Hierarchy &hierarchy;
  unsigned store;
  llvm::StringMap<Problem> problems;
  llvm::BumpPtrAllocator keys;
  DenseMap<ArrayRef<int64_t>, Metrics> known;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_MODEL_ROOFLINE_H

//===- Steering.h - Algorithms that pick addresses from data ----*- C++ -*-===//
//
// Such an algorithm cannot be unrolled, so the simulator runs it. It never
// reads data itself: it issues copies and comparisons to a `Steerable` core,
// which charges for them. Computing an address is free, as it is in
// straight-line code.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_SINGLECORE_STEERING_H
#define GRIDLOOM_SINGLECORE_STEERING_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid::core {

using Cell = int32_t;

class Steerable {
public:
  virtual ~Steerable() = default;

  virtual void copy(Cell dest, Cell source) = 0;
  /// Returns whether the word in `a` precedes that in `b`, in the order of
  /// `grid.sort`. Costs a comparison into `flag`, and a branch on that cell.
  virtual bool precedes(Cell a, Cell b, Cell flag) = 0;
  /// Returns the index in `cell`, at the cost of a branch.
  virtual int64_t readIndex(Cell cell) = 0;
};

/// The number of scratch cells that an algorithm needs. It reads the `near`
/// ones often, and the `far` ones once.
struct Scratch {
  int64_t near = 0;
  int64_t far = 0;
};
Scratch getScratch(Algorithm algorithm, int64_t numWords);

/// Fails, with an error, for too few scratch cells or a rank out of range.
LogicalResult steer(SteerOp op, Steerable &core);

} // namespace mlir::grid::core

#endif // GRIDLOOM_SINGLECORE_STEERING_H

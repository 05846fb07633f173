//===- LaneLoops.h - The loops whose iterations lanes share -----*- C++ -*-===//
//
// A fact about the IR, as docs/cost-model.md defines it. What it means for the
// steps, the analysis and the simulator work out separately.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_DIALECT_LANELOOPS_H
#define GRIDLOOM_DIALECT_LANELOOPS_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// Marks a floating-point sum or product as one that lanes may reorder.
void allowReordering(Operation *op);

/// The loops in the rounds of a message program whose iterations are
/// independent and go in lockstep. There are none on a machine with one lane.
class LaneLoops {
public:
  explicit LaneLoops(func::FuncOp function);

  bool contains(Operation *loop) const { return loops.contains(loop); }
  /// The lane loops around `op`, from the outermost inward.
  SmallVector<Operation *> getLoopsAround(Operation *op) const;
  /// Whether `op` is a condition that may differ from lane to lane. It holds no
  /// loop.
  bool isMasked(Operation *op) const { return masked.contains(op); }
  /// Whether `op` combines the iterations of the lane loop `loop` into one
  /// value, in any order.
  bool reduces(Operation *op, Operation *loop) const {
    return reductions.contains({op, loop});
  }

private:
  DenseSet<Operation *> loops;
  DenseSet<Operation *> masked;
  DenseSet<std::pair<Operation *, Operation *>> reductions;
};

} // namespace mlir::grid

#endif // GRIDLOOM_DIALECT_LANELOOPS_H

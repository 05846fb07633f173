//===- Taint.h - Floats that depend on the order of sums --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_TAINT_H
#define GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_TAINT_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Calls `visit` with each operand that `op` passes on unchanged, and with the
/// value or the array that receives it.
void forEachMove(Operation *op, function_ref<void(OpOperand &, Value)> visit);

/// The floats, and the arrays of floats, whose values may depend on the order
/// of a reorderable sum or product, or on an inexact value. The order of the
/// ops is ignored, and an array counts as a whole, with all its views.
///
/// `function` has blocks and branches, and calls only the host.
SetVector<Value> findTaintedFloats(func::FuncOp function);

/// Whether a reorderable product takes its own earlier result as a factor.
bool hasLongProducts(func::FuncOp function);

/// What each value or array depends on, through data or through branches.
class BackwardSlices {
public:
  explicit BackwardSlices(func::FuncOp function);

  SetVector<Value> get(Value value) const;

private:
  void addControl(Block &block, Block *join);

  DenseMap<Value, SmallVector<Value, 2>> sources;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_TAINT_H

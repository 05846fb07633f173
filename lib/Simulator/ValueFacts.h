//===- ValueFacts.h - What is known of values in advance --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_VALUEFACTS_H
#define GRIDLOOM_LIB_SIMULATOR_VALUEFACTS_H

#include "gridloom/Machine/Description.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Whether `op` is an affine or a memref load, or such a store.
bool isLoad(Operation *op);
bool isStore(Operation *op);
/// The `!grid.buffer` that a load or a store of a round reaches.
Value getAccessedBuffer(Operation *op);

/// Static facts about the scalars of a message program.
class ValueFacts {
public:
  explicit ValueFacts(func::FuncOp function);

  /// The value of a literal, or of scalar ops on literals alone; else null.
  Attribute getConstant(Value value) const { return constants.lookup(value); }
  /// Whether an execution of `op` is an operation of the cost model.
  bool isCounted(Operation *op) const;
  /// Whether `value` may be a loaded word or `undef`, passed on unchanged.
  bool mayBeUnwritten(Value value) const { return moved.contains(value); }

private:
  void fold(Operation *op);

  Description machine;
  DenseMap<Value, Attribute> constants;
  DenseSet<Value> derived;
  DenseSet<Value> moved;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_VALUEFACTS_H

//===- Slice.h - The code that some ops need --------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_TARGET_SLICE_H
#define GRIDLOOM_LIB_TARGET_SLICE_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::grid::target {

/// Some ops of a function or a round, with the values that they use and the
/// loops and conditions around them. Literals are in no slice.
class Slice {
public:
  explicit Slice(Operation *scope) : scope(scope) {}

  void add(Operation *op);
  void add(Value value);

  bool empty() const { return ops.empty(); }
  bool contains(Operation *op) const { return ops.contains(op); }
  bool contains(Value value) const { return values.contains(value); }

  /// The arguments of the scope and the values from outside that it uses.
  SetVector<Value> inputs;
  /// The buffers that it loads from or stores to.
  SetVector<Value> accessed;

private:
  void addControl(Operation *op);
  void addSources(Value value);
  void finish();

  Operation *scope;
  DenseSet<Operation *> ops;
  DenseSet<Value> values;
  SmallVector<Value> pending;
};

} // namespace mlir::grid::target

#endif // GRIDLOOM_LIB_TARGET_SLICE_H

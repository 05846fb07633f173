//===- Isolate.h - A nest in a function of its own --------------*- C++ -*-===//
//
// Nests share their arrays, and a value's list of uses is not thread-safe. So a
// thread works on a nest only after it has been taken out of its function.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LOWERING_ISOLATE_H
#define GRIDLOOM_LOWERING_ISOLATE_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// The arrays of its function that `nest` uses. Equal nests have them in the
/// same order.
SmallVector<Value> getSharedArrays(NestOp nest);

/// A nest in a module of its own, where its machine, memory, objective and the
/// layouts, names and liveness of its arrays are those of its function.
///
/// An array is an argument there, unless it is a temporary that is dead after
/// the nest. Making one and putting it back are not thread-safe.
class IsolatedNest {
public:
  /// Isolates a copy of `original`.
  explicit IsolatedNest(NestOp original);
  /// Isolates `nest` itself, and leaves an empty nest in its place. Several
  /// nests of a function must be taken in their order.
  static IsolatedNest take(NestOp nest);

  func::FuncOp getFunction() const { return function; }
  NestOp getNest() const { return nest; }
  /// The `getSharedArrays` of the original, which are in the order of
  /// `grid::getArrays(getFunction())`.
  ArrayRef<Value> getArrays() const { return arrays; }
  /// The value of the original function that `inner` stands for, or null.
  Value getOriginal(Value inner) const;

  /// Puts whatever the nest has become in place of the original. The values
  /// that stand for others must still exist; changes to them are dropped.
  void putBack() &&;

private:
  IsolatedNest(NestOp original, bool copies);

  OwningOpRef<ModuleOp> module;
  func::FuncOp function;
  NestOp nest;
  /// Where the nest belongs.
  NestOp place;
  SmallVector<Value> arrays;
  /// Each value of the original function, and the one that stands for it.
  SmallVector<std::pair<Value, Value>, 0> standIns;
};

/// Groups nests of one function that differ only in names, labels, notes,
/// locations and in which arrays they use. The arrays must agree in their
/// types, layouts and liveness. Groups are in the order of their first members.
SmallVector<SmallVector<unsigned>> groupEqualNests(ArrayRef<NestOp> nests);

} // namespace mlir::grid

#endif // GRIDLOOM_LOWERING_ISOLATE_H

//===- Plain.h - From plain loops to nests of statements --------*- C++ -*-===//
//
// Plain code is the output of raising: valid IR with only loops, conditions,
// scalar arithmetic, and loads and stores that go through no views. An op at
// the top of the function is opaque if it contains an op with `kObstacleAttr`.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_FRONTEND_PLAIN_H
#define GRIDLOOM_LIB_FRONTEND_PLAIN_H

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid::frontend {

/// Marks an op that keeps its nest from being analysed. The string completes
/// "this nest runs on one processor, because".
inline constexpr StringLiteral kObstacleAttr = "obstacle";

/// Rewrites a function without calls, branches or tensors as plain code, whose
/// results are arguments.
LogicalResult raise(func::FuncOp function);

/// Removes the work that has no effect on any array of the source.
void removeDeadCode(func::FuncOp function);

/// If-conversion, outside statements: both sides of a condition on data run,
/// and the condition selects what is stored.
void predicateConditions(func::FuncOp function);

/// Outside statements, keeps the results of loops and conditions in memory.
void storeCarriedValues(func::FuncOp function);

/// Puts each store and assertion in a statement, with all that it needs.
void formStatements(func::FuncOp function);

/// The array that `op` loads or stores, or null.
Value getAccessedArray(Operation *op);
bool isStore(Operation *op);
bool isSameWord(affine::AffineLoadOp load, affine::AffineStoreOp store);
bool isUndefined(Value value);

/// A new array of one word, for the function that holds `user`.
Value createCell(Operation *user, Location loc, Type type);

/// Names each loop as in the source, but distinctly from the arguments and the
/// enclosing loops.
void nameLoops(func::FuncOp function);

/// Gives each array a name of its own, and the temporaries their identifiers.
void nameArrays(func::FuncOp function);

} // namespace mlir::grid::frontend

#endif // GRIDLOOM_LIB_FRONTEND_PLAIN_H

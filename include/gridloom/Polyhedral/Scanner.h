//===- Scanner.h - From sets to loops ---------------------------*- C++ -*-===//
//
// isl's AST generator may answer with selects and disjunctions, which the
// affine dialect cannot hold. This scanner asks isl only for projections, and
// emits nothing but `affine.for`, `affine.if` and `affine.apply`.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_POLYHEDRAL_SCANNER_H
#define GRIDLOOM_POLYHEDRAL_SCANNER_H

#include "gridloom/Polyhedral/IntSet.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

#include <functional>

namespace mlir::grid {

/// Drops each of `limits` that is never the greatest on `known`, or with a
/// `sign` of -1 never the least.
void dropIdleLimits(Exprs &limits, int64_t sign, const IntSet &known);

/// A place in the IR, with the values that the first dimensions have there.
struct Cursor {
  OpBuilder *builder;
  Location location;
  SmallVector<Value> values;
  /// What is known of `values`.
  IntSet known;

  /// Bounds on dimension `dim` of all `sets`, in terms of `values` alone. They
  /// may admit further points, which a guard has to keep out.
  Bounds getBounds(ArrayRef<IntSet> sets, unsigned dim) const;
  /// The exact bounds that one polyhedron puts on `dim`, so that no guard is
  /// needed. Its constraints must be linear in `dim`, and otherwise use only
  /// `values`.
  Bounds getExactBounds(const IntSet &points, unsigned dim) const;
  /// The cursor with one more dimension, which lies within `bounds`.
  Cursor bind(Value value, const Bounds &bounds) const;

  /// `exprs` as a map without unused inputs, and its operands.
  std::pair<AffineMap, SmallVector<Value>>
  getMap(ArrayRef<AffineExpr> exprs) const;
  OpFoldResult emitMin(ArrayRef<AffineExpr> exprs) const;
  OpFoldResult emitMax(ArrayRef<AffineExpr> exprs) const;
  OpFoldResult emitApply(AffineExpr expr) const { return emitMin(expr); }
  affine::AffineForOp emitFor(const Bounds &bounds, StringRef name) const;
  /// Tests for a single polyhedron, leaving out what is known.
  affine::AffineIfOp emitIf(const IntSet &holds, TypeRange results = {},
                            bool withElse = false) const;
};

/// Code to run at each point of a set.
struct ScanItem {
  /// The first dimensions are the cursor's; each other becomes a loop.
  IntSet points;
  /// The item's position among the others outside these loops, and then in each
  /// loop. Items share a loop as long as their paths agree.
  SmallVector<int64_t> path;
  std::function<void(const Cursor &)> emit;
  /// What the variables of its loops are called, as far as they have names.
  SmallVector<std::string, 0> names;
};

/// Emits loops that visit the points of `items` in lexicographic order.
void scan(const Cursor &cursor, ArrayRef<ScanItem> items);

} // namespace mlir::grid

#endif // GRIDLOOM_POLYHEDRAL_SCANNER_H

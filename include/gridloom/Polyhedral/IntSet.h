//===- IntSet.h - Sets of integer points ------------------------*- C++ -*-===//
//
// The bridge to isl. A relation is a set whose dimensions are those of its
// parts side by side, and all that crosses the bridge is MLIR's affine
// expressions, so no other layer needs isl's types.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_POLYHEDRAL_INTSET_H
#define GRIDLOOM_POLYHEDRAL_INTSET_H

#include "gridloom/Dialect/Interval.h"

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/Location.h"

#include <memory>

namespace mlir::grid {

class SetEngine;
struct SetNode;

using Exprs = SmallVector<AffineExpr>;

/// The dimensions `first` to `first + count - 1`.
Exprs getDims(MLIRContext *context, unsigned first, unsigned count);

/// The results of `map` on the given dimensions and symbols.
Exprs applyMap(AffineMap map, ArrayRef<AffineExpr> dims,
               ArrayRef<AffineExpr> symbols = {});

/// The lists one after another.
template <typename... Lists>
Exprs join(const Lists &...lists) {
  Exprs all;
  (llvm::append_range(all, ArrayRef<AffineExpr>(lists)), ...);
  return all;
}

/// Bounds the work on sets while it lives. Once the budget is spent, every set
/// acts as empty, so that callers finish quickly, and nothing computed under
/// the budget may be used. The innermost budget of the current `SetContext` is
/// in force, and when it ends the one around it goes on with what it had left.
class WorkBudget {
public:
  /// `operations` counts isl's allocations and pivots, not time, so results are
  /// the same on every machine.
  explicit WorkBudget(uint64_t operations);
  WorkBudget(const WorkBudget &) = delete;
  WorkBudget &operator=(const WorkBudget &) = delete;
  ~WorkBudget();

  /// Whether work on sets must stop: the budget in force has run out, a number
  /// has overflowed, or `reportSetErrors` has an error to report.
  static bool isSpent();

private:
  friend class SetEngine;
  struct State {
    uint64_t left;
    bool isSpent;
  };

  SetEngine &engine;
  State outer;
};

/// Runs `work`, and fails with an error at `location` if isl has refused a call
/// for any reason but the budget. That is a bug, so no budget clears it, and
/// the diagnostics that follow from it are dropped.
LogicalResult reportSetErrors(Location location,
                              function_ref<LogicalResult()> work);

/// A dimension runs from the greatest of `lower` up to but excluding the least
/// of `upper`.
struct Bounds {
  Exprs lower;
  Exprs upper;
};

/// A union of integer polyhedra. It never changes, and is cheap to copy.
class IntSet {
public:
  static IntSet universe(MLIRContext *context, unsigned numDims);
  static IntSet empty(MLIRContext *context, unsigned numDims);
  /// The points from 0 up to but excluding `extents`.
  static IntSet box(MLIRContext *context, ArrayRef<int64_t> extents);
  /// The points of `set`, with its symbols as further dimensions.
  static IntSet get(IntegerSet set);

  IntSet() = default;

  MLIRContext *getContext() const { return context; }
  unsigned getNumDims() const { return numDims; }
  Exprs getDims() const { return grid::getDims(context, 0, numDims); }
  Exprs getDims(unsigned first, unsigned count) const {
    return grid::getDims(context, first, count);
  }
  /// How many polyhedra the union has.
  unsigned getNumPieces() const;

  IntSet operator&(const IntSet &other) const;
  IntSet operator|(const IntSet &other) const;
  IntSet operator-(const IntSet &other) const;

  /// The points where each of `slacks` is at least 0.
  IntSet where(ArrayRef<AffineExpr> slacks) const;
  IntSet whereWithin(AffineExpr value, const Bounds &bounds) const;
  IntSet whereEqual(ArrayRef<AffineExpr> a, ArrayRef<AffineExpr> b) const;
  IntSet whereUnequal(ArrayRef<AffineExpr> a, ArrayRef<AffineExpr> b) const;
  /// The points where `a` is lexicographically less than `b`.
  IntSet whereBefore(ArrayRef<AffineExpr> a, ArrayRef<AffineExpr> b) const;

  /// The values that `exprs` take on the set.
  IntSet image(ArrayRef<AffineExpr> exprs) const;
  /// The points with `count` dimensions on which `exprs` lie in the set.
  IntSet preimage(unsigned count, ArrayRef<AffineExpr> exprs) const;
  /// The same set with further, free dimensions, `count` in all.
  IntSet widen(unsigned count) const;
  /// For each value of the first `numKeys` dimensions, the least point.
  IntSet lexMin(unsigned numKeys) const;

  /// The same points in as few polyhedra as can be found.
  IntSet coalesce() const;
  /// The same points, with the equalities that they imply made explicit. That
  /// removes the divisions that can take only one value.
  IntSet tighten() const;
  /// A simpler set that has the same points within `known`.
  IntSet gist(const IntSet &known) const;
  /// The intersection of two polyhedra, without the constraints that the others
  /// imply over the rationals. That is much quicker than a gist.
  IntSet prune(const IntSet &known) const;
  /// Splits the set into disjoint polyhedra, on each of which `getConstraints`
  /// works.
  SmallVector<IntSet, 2> getPieces() const;
  /// The same, but quicker, and the pieces may overlap.
  SmallVector<IntSet, 2> getOverlappingPieces() const;
  /// The constraints of a single polyhedron, ordered by their last dimension.
  IntegerSet getConstraints() const;

  /// A superset without strides.
  IntSet relax() const;
  /// One polyhedron without strides that holds the set.
  IntSet hull() const;
  /// A superset of the projection on the first `count` dimensions, in which the
  /// last of these appears under no division.
  IntSet shadow(unsigned count) const;
  /// The constraints of a single polyhedron in which only the first `count`
  /// dimensions appear.
  IntSet getOuterConstraints(unsigned count) const;

  bool isEmpty() const;
  /// Whether `a` and `b` differ at some point.
  bool hasUnequal(ArrayRef<AffineExpr> a, ArrayRef<AffineExpr> b) const;
  bool isSubsetOf(const IntSet &other) const;
  /// Whether the first `numKeys` dimensions determine the rest.
  bool isFunction(unsigned numKeys) const;
  /// Dimension `dim` in terms of the first `numKeys`, which must determine the
  /// rest. Null if no single expression holds on the whole set.
  AffineExpr solve(unsigned dim, unsigned numKeys) const;
  /// The least and greatest value of `expr` on a bounded set.
  Interval getRange(AffineExpr expr) const;
  int64_t getMax(AffineExpr expr) const;
  /// The number of points in a bounded set. Unless they fill a box, the time
  /// grows with the number of its rows.
  int64_t count() const;
  /// The lexicographically least point of a bounded set that has one.
  SmallVector<int64_t> getFirstPoint() const;
  /// Any point of a set that has one.
  SmallVector<int64_t> getSomePoint() const;
  /// An expression that equals `expr` on the set, with fewer divisions.
  AffineExpr simplify(AffineExpr expr) const;

private:
  friend class SetEngine;
  friend struct IslBridge;
  IntSet(MLIRContext *context, unsigned numDims,
         std::shared_ptr<const SetNode> node)
      : context(context), numDims(numDims), node(std::move(node)) {}

  MLIRContext *context = nullptr;
  unsigned numDims = 0;
  /// Null once the budget is spent.
  std::shared_ptr<const SetNode> node;
};

} // namespace mlir::grid

#endif // GRIDLOOM_POLYHEDRAL_INTSET_H

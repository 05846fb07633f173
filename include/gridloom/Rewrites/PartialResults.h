//===- PartialResults.h - Reductions and scans in a nest --------*- C++ -*-===//
//
// A `grid.reduce` or a `grid.scan` stands between nests. Where a loop is around
// the sum, or its terms lie in no row or column, statements in the nest do the
// same work, and their flows become messages like any others.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_REWRITES_PARTIALRESULTS_H
#define GRIDLOOM_REWRITES_PARTIALRESULTS_H

#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

/// A statement that combines terms with a running value, in any order, while
/// one of the loops around it runs.
struct Accumulation {
  unsigned statement;
  const Access *running;
  Operation *combiner;
  /// That loop, and those within it that leave the running value's word alone.
  SmallVector<unsigned, 2> loops;
  /// Whether values before the last are used.
  bool isScan = false;

  /// Whether `place` puts terms of one word on several processors.
  bool isSpreadBy(AffineMap place) const {
    return llvm::any_of(
        loops, [&](unsigned loop) { return place.isFunctionOfDim(loop); });
  }
};

SmallVector<Accumulation, 1> findAccumulations(const Model &model,
                                               bool reassociate);

/// A statement that prepares or combines partial results.
struct AddedStatement {
  StmtOp op;
  AffineMap place;
  /// The loops of the accumulating statement in terms of its own, or null for
  /// those that it lacks.
  Exprs iteration;
  /// How far along its chain an instance is. Null unless it is a chain.
  AffineExpr hop;
};

/// Gives each processor a partial result of its own, in a private array, and
/// adds the statements that combine those along a `route`: a tree, or a
/// pipeline. `places` has one for each statement of the model, which stays
/// valid for its other accumulations and for nothing else. Adds nothing if the
/// place does not allow it.
SmallVector<AddedStatement, 0>
splitAccumulation(const Model &model, const Accumulation &accumulation,
                  ArrayRef<AffineMap> places, Route route);

} // namespace mlir::grid

#endif // GRIDLOOM_REWRITES_PARTIALRESULTS_H

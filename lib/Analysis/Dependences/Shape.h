//===- Shape.h - The geometry of a dependence -------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_DEPENDENCES_SHAPE_H
#define GRIDLOOM_LIB_ANALYSIS_DEPENDENCES_SHAPE_H

#include "gridloom/Analysis/Dependences.h"
#include "gridloom/Polyhedral/IntSet.h"

namespace mlir::grid::dependences {

/// A relation, as one pair (`from`, `to`) for each of `points`. Both ends are
/// expressions of the point.
struct PairSet {
  IntSet points;
  Exprs from;
  Exprs to;

  /// Whether `from` determines `to`.
  bool isFunction() const;
  PairSet reverse() const { return {points, to, from}; }
};

/// The coordinates of `to` that `from` does not determine.
SmallVector<unsigned> findBroadcastDims(const PairSet &ends);

/// Sets the kind, the distance and the loops of `summary`. The first
/// `numCommon` coordinates of both ends are the same loops.
void classify(const PairSet &ends, unsigned numCommon,
              DependenceSummary &summary);

/// The communication that moves words from `from` to `to`, which are
/// processors.
DependenceSummary::Boundary findBoundary(const PairSet &ends,
                                         DependenceSummary::Kind kind);

} // namespace mlir::grid::dependences

#endif // GRIDLOOM_LIB_ANALYSIS_DEPENDENCES_SHAPE_H

//===- Shape.h - The geometry of a dependence -------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_DEPENDENCES_SHAPE_H
#define GRIDLOOM_LIB_ANALYSIS_DEPENDENCES_SHAPE_H

#include "gridloom/Analysis/Dependences.h"
#include "gridloom/Polyhedral/IntSet.h"

namespace mlir::grid::dependences {

/// An arrow for each of some points, whose ends are expressions of the point.
struct Arrows {
  IntSet points;
  Exprs from;
  Exprs to;

  /// Whether no two arrows with different ends share a start.
  bool isFunction() const;
  Arrows reverse() const { return {points, to, from}; }
};

/// The coordinates in which the ends of arrows with one start differ.
SmallVector<unsigned> findSpread(const Arrows &arrows);

/// Sets the kind, the distance and the loops of `summary`. The first
/// `numCommon` coordinates of both ends are the same loops.
void classify(const Arrows &arrows, unsigned numCommon,
              DependenceSummary &summary);

/// What it takes to move words along arrows between processors.
DependenceSummary::Boundary findBoundary(const Arrows &arrows,
                                         DependenceSummary::Kind kind);

} // namespace mlir::grid::dependences

#endif // GRIDLOOM_LIB_ANALYSIS_DEPENDENCES_SHAPE_H

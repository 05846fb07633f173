//===- Score.h - Figures by an objective ------------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SCORE_H
#define GRIDLOOM_LIB_MAPPING_SCORE_H

#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Machine/Figures.h"

namespace mlir::grid {

/// The figures that objectives look at, exact or estimated.
struct Forecast {
  static Forecast get(const Figures &figures);

  double energy = 0;
  double steps = 0;
  double depth = 0;
  double wireDepth = 0;
  double peakOps = 0;
};

/// An objective on a grid.
struct Goal {
  /// What the objective minimises.
  double getValue(const Forecast &figures) const;
  /// The value, with a little of what breaks its ties. It is always positive.
  double getBlend(const Forecast &figures) const;
  /// By the value, and then as the cost model breaks ties.
  bool prefers(const Forecast &a, const Forecast &b) const;
  /// The value in words, such as "energy x steps".
  StringRef getName() const;

  Objective objective;
  int64_t processors;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SCORE_H

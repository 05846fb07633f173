//===- Goal.h - Figures by an objective -------------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_MODEL_GOAL_H
#define GRIDLOOM_LIB_MAPPING_MODEL_GOAL_H

#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Machine/Figures.h"

namespace mlir::grid {

/// The figures that objectives look at, exact or estimated.
struct Metrics {
  static Metrics get(const Figures &figures);

  Metrics &operator+=(const Metrics &other);
  Metrics operator+(Metrics other) const { return other += *this; }
  Metrics operator-(const Metrics &other) const { return *this + other * -1; }
  Metrics operator*(double factor) const;
  Metrics raiseTo(const Metrics &least) const;
  /// The sum of the figures, each times that of `weights`.
  double weigh(const Metrics &weights) const {
    return energy * weights.energy + steps * weights.steps +
           depth * weights.depth + wireDepth * weights.wireDepth;
  }

  double energy = 0;
  double steps = 0;
  double depth = 0;
  double wireDepth = 0;
  double peakOps = 0;
};

/// An objective on a grid.
struct Goal {
  /// What the objective minimises.
  double getValue(const Metrics &figures) const;
  /// The value, with a little of what breaks its ties. It is always positive.
  double getScore(const Metrics &figures) const;
  /// By what share the score grows with each figure, near `figures`. Scores are
  /// products, and these weights turn them into sums over nests.
  Metrics getWeights(const Metrics &figures) const;
  /// The value, and then what breaks ties in the cost model.
  std::array<double, 4> getRank(const Metrics &figures) const {
    return {getValue(figures), figures.energy, figures.steps, figures.peakOps};
  }
  bool prefers(const Metrics &a, const Metrics &b) const {
    return getRank(a) < getRank(b);
  }
  bool countsMessages() const {
    return objective == Objective::Depth || objective == Objective::WireDepth;
  }
  /// The value in words, such as "energy x steps".
  StringRef getName() const;

  Objective objective;
  int64_t processors;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_MODEL_GOAL_H

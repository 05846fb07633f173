//===- Score.cpp - Figures by an objective --------------------------------===//

#include "Score.h"

#include <cmath>

namespace mlir::grid {

Forecast Forecast::get(const Figures &figures) {
  return {static_cast<double>(figures.energy),
          static_cast<double>(figures.steps),
          static_cast<double>(figures.depth),
          static_cast<double>(figures.wireDepth),
          static_cast<double>(figures.computeSteps)};
}

double Goal::getValue(const Forecast &figures) const {
  switch (objective) {
  case Objective::Energy:
    return figures.energy;
  case Objective::Steps:
    return figures.steps;
  case Objective::Depth:
    return (figures.depth + 1) * figures.steps;
  case Objective::WireDepth:
    return (figures.wireDepth + 1) * figures.steps;
  default:
    return (figures.energy + static_cast<double>(processors)) * figures.steps;
  }
}

double Goal::getBlend(const Forecast &figures) const {
  constexpr double kTieWeight = 0.01;
  return (getValue(figures) + 1) *
         std::pow((figures.energy + 1) * (figures.steps + 1), kTieWeight);
}

bool Goal::prefers(const Forecast &a, const Forecast &b) const {
  return std::tuple(getValue(a), a.energy, a.steps, a.peakOps) <
         std::tuple(getValue(b), b.energy, b.steps, b.peakOps);
}

StringRef Goal::getName() const {
  static constexpr std::array<StringLiteral, 5> kNames = {
      "energy x steps", "energy", "depth x steps", "wire-depth x steps",
      "steps"};
  return kNames[llvm::to_underlying(objective)];
}

} // namespace mlir::grid

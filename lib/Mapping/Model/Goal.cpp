//===- Goal.cpp - Figures by an objective ---------------------------------===//

#include "Goal.h"
#include "../Tuning.h"

#include <cmath>

namespace mlir::grid {

Metrics Metrics::get(const Figures &figures) {
  return {static_cast<double>(figures.energy),
          static_cast<double>(figures.steps),
          static_cast<double>(figures.depth),
          static_cast<double>(figures.wireDepth),
          static_cast<double>(figures.computeSteps)};
}

Metrics &Metrics::operator+=(const Metrics &other) {
  return *this = {energy + other.energy, steps + other.steps,
                  depth + other.depth, wireDepth + other.wireDepth,
                  peakOps + other.peakOps};
}

Metrics Metrics::operator*(double factor) const {
  return {energy * factor, steps * factor, depth * factor, wireDepth * factor,
          peakOps * factor};
}

Metrics Metrics::raiseTo(const Metrics &least) const {
  return {std::max(energy, least.energy), std::max(steps, least.steps),
          std::max(depth, least.depth), std::max(wireDepth, least.wireDepth),
          std::max(peakOps, least.peakOps)};
}

double Goal::getValue(const Metrics &figures) const {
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

double Goal::getScore(const Metrics &figures) const {
  // Sums of differences can dip below zero.
  Metrics sane = figures.raiseTo({});
  return (getValue(sane) + 1) *
         std::pow((sane.energy + 1) * (sane.steps + 1), kTuning.tieWeight);
}

Metrics Goal::getWeights(const Metrics &figures) const {
  auto weigh = [](bool counts, double figure) {
    return (counts ? 1 : 0) / (std::max(figure, 0.0) + 1);
  };
  bool isProduct = objective == Objective::EnergySteps;
  Metrics weights{
      weigh(isProduct || objective == Objective::Energy,
            figures.energy + static_cast<double>(isProduct ? processors : 0)),
      weigh(objective != Objective::Energy, figures.steps),
      weigh(objective == Objective::Depth, figures.depth),
      weigh(objective == Objective::WireDepth, figures.wireDepth)};
  return weights +
         Metrics{weigh(true, figures.energy), weigh(true, figures.steps)} *
             kTuning.tieWeight;
}

StringRef Goal::getName() const {
  static constexpr std::array<StringLiteral, 5> kNames = {
      "energy x steps", "energy", "depth x steps", "wire-depth x steps",
      "steps"};
  return kNames[llvm::to_underlying(objective)];
}

} // namespace mlir::grid

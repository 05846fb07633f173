//===- Ranking.h - Why each other mapping lost ------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_RANKING_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_RANKING_H

#include "../Model/Goal.h"

#include "gridloom/Mapping/Mapper.h"

namespace mlir::grid {

/// The objectives for which `--pareto` searches.
inline constexpr std::array kParetoObjectives = {
    Objective::EnergySteps, Objective::Energy, Objective::Depth,
    Objective::Steps};

/// By how much a value of the objective loses to the `least`, as in "1.20 times
/// the energy". Unless it `isExact`, it says that this is an estimate.
std::string describeLoss(Goal goal, double value, double least, bool isExact);

/// Whether `a` is no worse than `b` in energy, depth and steps.
bool isNoWorse(const Metrics &a, const Metrics &b);

/// Marks the contenders that no other beats, and of equal ones the first. Those
/// that `mayBeOnFront` denies neither are on it nor keep others from it.
void markFront(Ranking &ranking, function_ref<bool(size_t)> mayBeOnFront);

/// The name and the figures.
std::string describe(const Contender &contender);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_RANKING_H

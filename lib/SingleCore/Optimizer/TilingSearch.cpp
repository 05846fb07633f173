//===- TilingSearch.cpp - The search over tilings -------------------------===//
//
// The space has many local minima, so the search uses successive halving: it
// hill-climbs briefly from many random starts, and each round divides the same
// budget among fewer of the best.
//
//===----------------------------------------------------------------------===//

#include "TilingSearch.h"

#include "Relaxation/Relaxation.h"

#include <bit>

namespace mlir::grid::core {

/// Takes at least one.
static std::vector<Candidate>
takeFirst(const std::map<double, Candidate> &ranked, int64_t count) {
  std::vector<Candidate> first;
  for (const Candidate &each : llvm::make_second_range(ranked))
    if (std::ssize(first) < std::max<int64_t>(count, 1))
      first.push_back(each);
  return first;
}

TilingSearch::TilingSearch(const Graph &graph, Random &random)
    : graph(graph), random(random), scheduler(graph) {
  for (auto [index, group] : llvm::enumerate(graph.groups))
    if (!group.isFixed && !group.steps.empty())
      freeGroups.push_back(index);
}

double TilingSearch::findEnergy(const Candidate &candidate) {
  if (fidelity == Fidelity::Relaxed)
    return estimateByRelaxation(schedule(candidate), random);
  std::vector<Lifetime> lifetimes = getLifetimes(getProgram(candidate));
  return fidelity == Fidelity::Estimated
             ? estimateEnergy(lifetimes)
             : static_cast<double>(
                   getEnergy(lifetimes, assignDistances(lifetimes)));
}

void TilingSearch::measure(Candidate &candidate) {
  std::vector<uint32_t> key;
  if (fidelity != Fidelity::Relaxed)
    key.push_back(std::bit_cast<uint32_t>(candidate.rentFactor));
  for (const auto &[role, numKept, tileLoops] : candidate.order) {
    llvm::append_values(key, llvm::to_underlying(role), numKept, kNone);
    for (auto [loop, size, rest, snakes] : tileLoops)
      llvm::append_values(key, loop, size, llvm::to_underlying(rest), snakes);
  }
  auto [entry, isNew] = known.try_emplace(std::move(key));
  if (isNew) {
    ++numEvaluated;
    entry->second = findEnergy(candidate);
  }
  candidate.energy = entry->second;
  ranking.try_emplace(candidate.energy, candidate);
}

/// Picks a group to change, favouring large ones.
size_t TilingSearch::drawGroup() {
  size_t first = freeGroups[random.below(freeGroups.size())];
  return std::ranges::max(
      first, freeGroups[random.below(freeGroups.size())], {},
      [&](size_t index) { return graph.groups[index].steps.size(); });
}

void TilingSearch::sampleStarts(int64_t budget) {
  Candidate source{getSourceOrder(graph)};
  measure(source);
  for (int64_t start = 0; start < budget; ++start) {
    Candidate next = ranking.begin()->second;
    size_t group = drawGroup();
    randomizeTiling(graph.groups[group], next.order[group], random);
    measure(next);
  }
}

void TilingSearch::climb(Candidate &best, int64_t budget) {
  constexpr std::array kRentFactors = {0.5F, 0.7F, 1.0F, 1.4F, 2.0F, 2.8F};
  // Cached results cost no budget, so a small space needs this limit to end.
  constexpr int64_t kTriesPerEvaluation = 8;
  int64_t end = numEvaluated + budget;
  measure(best);
  for (int64_t tries = 0;
       numEvaluated < end && tries < kTriesPerEvaluation * budget; ++tries) {
    Candidate next = best;
    size_t group = drawGroup();
    do {
      if (fidelity == Fidelity::Greedy && random.below(12) == 0)
        next.rentFactor = kRentFactors[random.below(kRentFactors.size())];
      else
        mutate(graph.groups[group], next.order[group], random);
    } while (random.below(3) == 0);
    measure(next);
    if (next.energy < best.energy)
      best = std::move(next);
  }
}

void TilingSearch::setFidelity(Fidelity next) {
  if (std::exchange(fidelity, next) == next)
    return;
  known.clear();
  ranking.clear();
}

void TilingSearch::run(int64_t budget, Fidelity later) {
  if (freeGroups.empty())
    return;
  int64_t share = budget / 5;
  sampleStarts(share);
  std::vector<Candidate> climbers = getBest(share / 16);
  for (int64_t numKept : {share / 32, share / 64, share / 160, int64_t{1}}) {
    std::map<double, Candidate> summits;
    for (Candidate &climber : climbers) {
      climb(climber, share / std::ssize(climbers));
      summits.try_emplace(climber.energy, climber);
    }
    climbers = takeFirst(summits, numKept);
    setFidelity(later);
  }
}

void TilingSearch::reconsider(int64_t budget, Fidelity next) {
  if (freeGroups.empty() || budget < 2)
    return;
  std::vector<Candidate> best = getBest((budget + 1) / 2);
  setFidelity(next);
  for (Candidate &each : best)
    measure(each);
  climb(getBest(1).front(), budget - std::ssize(best));
}

std::vector<Candidate> TilingSearch::getBest(int64_t count) const {
  if (ranking.empty())
    return {{getSourceOrder(graph)}};
  return takeFirst(ranking, count);
}

} // namespace mlir::grid::core

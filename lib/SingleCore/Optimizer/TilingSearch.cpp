//===- TilingSearch.cpp - The search over tilings -------------------------===//
//
// The space has many local minima, so the search uses successive halving: it
// hill-climbs briefly from many random starts, and each round divides the same
// budget among fewer of the best.
//
//===----------------------------------------------------------------------===//

#include "Search.h"

#include <map>

namespace mlir::grid::core {

using Fidelity = SearchContext::Fidelity;

namespace {
class TilingSearch {
public:
  explicit TilingSearch(SearchContext &search) : search(search) {}

  void sampleStarts(int64_t budget);
  void runRound(int64_t budget, int64_t count, Fidelity fidelity);
  /// Keeps the best `count` candidates of distinct energies, best first.
  void keepBest(int64_t count);

  /// Their sequences are left empty until the search ends.
  std::vector<Candidate> candidates;

private:
  void measure(Candidate &candidate, Fidelity fidelity);
  void climb(Candidate &best, int64_t budget, Fidelity fidelity);

  SearchContext &search;
  std::map<std::vector<uint32_t>, double> known;
};
} // namespace

void TilingSearch::measure(Candidate &candidate, Fidelity fidelity) {
  std::vector<uint32_t> key = {
      llvm::to_underlying(fidelity),
      std::bit_cast<uint32_t>(candidate.rentFactors.all)};
  for (const auto &[role, numKept, tileLoops] : candidate.order) {
    llvm::append_values(key, llvm::to_underlying(role), numKept, kNone);
    for (auto [loop, size, rest, snakes] : tileLoops)
      llvm::append_values(key, loop, size, llvm::to_underlying(rest), snakes);
  }
  auto [entry, isNew] = known.try_emplace(std::move(key));
  if (isNew) {
    Candidate whole = candidate;
    whole.sequence = getSequence(search.graph, candidate.order);
    search.measure(whole, fidelity);
    entry->second = whole.energy;
  }
  candidate.energy = entry->second;
}

void TilingSearch::sampleStarts(int64_t budget) {
  Candidate best{getSourceOrder(search.graph)};
  measure(best, Fidelity::Estimate);
  candidates = {best};
  for (int64_t start = 0; start < budget; ++start) {
    Candidate &next = candidates.emplace_back(best);
    size_t group = search.drawGroup();
    randomizeTiling(search.graph.groups[group], next.order[group],
                    search.random);
    measure(next, Fidelity::Estimate);
    if (next.energy < best.energy)
      best = next;
  }
}

void TilingSearch::climb(Candidate &best, int64_t budget, Fidelity fidelity) {
  // Cached results cost no budget, so a small space needs this limit to end.
  constexpr int64_t kTriesPerEvaluation = 8;
  Random &random = search.random;
  int64_t end = search.numEvaluated + budget;
  measure(best, fidelity);
  for (int64_t tries = 0;
       search.numEvaluated < end && tries < kTriesPerEvaluation * budget;
       ++tries) {
    Candidate next = best;
    size_t group = search.drawGroup();
    do {
      if (fidelity == Fidelity::Exact && random.below(12) == 0)
        next.rentFactors.all = search.drawRentFactor();
      else
        mutate(search.graph.groups[group], next.order[group], random);
    } while (random.below(3) == 0);
    measure(next, fidelity);
    if (next.energy < best.energy)
      best = std::move(next);
  }
}

void TilingSearch::keepBest(int64_t count) {
  std::map<double, Candidate> ranked;
  for (Candidate &each : candidates)
    ranked.try_emplace(each.energy, std::move(each));
  candidates.clear();
  for (Candidate &each : llvm::make_second_range(ranked))
    if (std::ssize(candidates) < std::max<int64_t>(count, 1))
      candidates.push_back(std::move(each));
}

void TilingSearch::runRound(int64_t budget, int64_t count, Fidelity fidelity) {
  keepBest(count);
  for (Candidate &each : candidates)
    climb(each, budget / std::ssize(candidates), fidelity);
}

std::vector<Candidate> searchTilings(SearchContext &search, int64_t budget,
                                     Fidelity fidelity) {
  TilingSearch tilings(search);
  int64_t share = budget / 5;
  tilings.sampleStarts(share);
  tilings.runRound(share, share / 16, Fidelity::Estimate);
  tilings.runRound(share, share / 32, fidelity);
  tilings.runRound(share, share / 64, fidelity);
  tilings.runRound(share, share / 160, fidelity);
  tilings.keepBest(share);
  for (Candidate &each : tilings.candidates)
    each.sequence = getSequence(search.graph, each.order);
  return std::move(tilings.candidates);
}

} // namespace mlir::grid::core

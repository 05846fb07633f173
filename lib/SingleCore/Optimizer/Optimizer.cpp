//===- Optimizer.cpp - Searches for the cheapest code of a graph ----------===//
//
// Each phase makes smaller changes than the last: to the tiling, to the order
// of instances, and then to the cells alone. Budgets count work and not time,
// so a seed gives the same code on every computer.
//
//===----------------------------------------------------------------------===//

#include "Optimizer.h"

#include "Search.h"

namespace mlir::grid::core {

/// The number of candidates that each phase evaluates at an effort of 1. A
/// large graph is allowed more time in total, or it would get too few.
static double countTilings(double size) {
  return std::min({1400.0, 1.3e5 / std::sqrt(size), 1e8 / size});
}
static double countRefinements(double size) {
  return std::min(5 * size * size, 7e6 / size);
}

static Candidate findBest(SearchContext &search, double effort) {
  // Past this many steps, assigning cells takes much longer than an estimate.
  constexpr double kLarge = 40'000;
  constexpr int64_t kRefinementsPerCandidate = 8000;
  double size = search.graph.program.size() + 1;
  std::vector<Candidate> candidates =
      searchTilings(search, std::lround(effort * countTilings(size)),
                    size > kLarge ? SearchContext::Fidelity::Estimate
                                  : SearchContext::Fidelity::Exact);
  if (size > kLarge)
    return std::move(candidates.front());

  // Half of the budget goes to finding the candidate that refines best.
  int64_t budget = std::lround(effort * countRefinements(size));
  candidates.resize(std::clamp<int64_t>(budget / kRefinementsPerCandidate, 1,
                                        std::ssize(candidates)));
  for (Candidate &each : candidates)
    refine(search, each, budget / 2 / std::ssize(candidates));
  Candidate &best =
      *std::ranges::min_element(candidates, {}, &Candidate::energy);
  refine(search, best, budget / 2);
  return std::move(best);
}

Solution optimize(const Graph &graph, double effort, uint64_t seed) {
  constexpr double kExchangesPerStep = 2000;
  constexpr double kMostExchanges = 2e7;
  SearchContext search(graph, seed);
  Candidate candidate{getSourceOrder(graph)};
  if (search.freeGroups.empty() || effort == 0)
    candidate.sequence = getSequence(graph, candidate.order);
  else
    candidate = findBest(search, effort);

  Solution solution{
      search.getProgram(candidate), {}, candidate.order, search.numEvaluated};
  std::vector<Lifetime> lifetimes = getLifetimes(solution.program);
  solution.cells = assignCells(lifetimes);
  improveCells(
      lifetimes, solution.cells,
      std::lround(effort * std::min(kExchangesPerStep * graph.program.size(),
                                    kMostExchanges)),
      search.random);
  return solution;
}

} // namespace mlir::grid::core

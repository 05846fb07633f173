//===- Optimizer.cpp - Searches for the cheapest code of a graph ----------===//
//
// Each phase makes smaller changes than the last: to the tiling, to the copies,
// sums and cells of that order, and to single instructions. Budgets count work
// and not time, so a seed gives the same code each time.
//
//===----------------------------------------------------------------------===//

#include "Optimizer.h"

#include "Annealing/Anneal.h"
#include "Exchange.h"
#include "Relaxation/Relaxation.h"
#include "TilingSearch.h"

#include "llvm/ADT/Sequence.h"

#include <cmath>
#include <functional>

namespace mlir::grid::core {

namespace {
/// The work of each phase.
struct Budget {
  Budget(const Program &program, double effort);

  int64_t numTilings;
  /// The fidelity that the tilings can afford, and how many get the highest.
  Fidelity fidelity;
  int64_t numRelaxedTilings = 0;
  int64_t numSweeps = 0;
  int64_t numMoves = 0;
  int64_t exchangeWork;
  /// How many tilings are annealed.
  int64_t numStarts = 1;
};

/// A tiling, and the best code found from it.
struct Start {
  Candidate candidate;
  Allocation allocation;
  int64_t energy;
};
} // namespace

/// At an effort of 1, each phase has a few seconds. The work of a candidate, a
/// sweep or a pass of moves grows with the graph, so a large one gets fewer.
Budget::Budget(const Program &program, double effort) {
  // Above these sizes, greedy cells take far longer than an estimate, and the
  // later phases need hundreds of megabytes.
  constexpr double kMostForGreedy = 4e4;
  constexpr double kMostForRefining = 1e5;
  // With fewer sweeps, the relaxation loses to the quick copies.
  constexpr int64_t kLeastSweeps = 64;
  double size = program.size() + 1;
  auto scale = [&](auto... limits) {
    return std::lround(effort * std::min({limits...}));
  };
  // A large graph is allowed more time in total, or it would get too few.
  numTilings = scale(1000.0, 7e4 / std::sqrt(size), 1e8 / size);
  fidelity = size > kMostForGreedy ? Fidelity::Estimated : Fidelity::Greedy;
  exchangeWork = scale(5e7);
  // The cost of a call depends on the data, so nothing can be fitted around it.
  if (size > kMostForRefining || program.outputs.empty() ||
      llvm::any_of(llvm::seq(program.size()), [&](Id step) {
        return program.getKind(step) == Action::Kind::Call;
      }))
    return;
  if (int64_t count = scale(80.0, 1.2e6 / size); count >= kLeastSweeps) {
    numSweeps = count;
    numRelaxedTilings = scale(16.0, 1e5 / size);
  }
  numMoves = scale(2.5e6, 2e4 * size);
  // Beyond this work, one start gains less than another would.
  constexpr double kMovesPerStep = 1.5e4;
  constexpr int64_t kSweeps = 400;
  numStarts = std::max<int64_t>(
      {1, numSweeps / kSweeps,
       std::lround(static_cast<double>(numMoves) / (kMovesPerStep * size))});
}

static Start allocate(TilingSearch &search, const Candidate &candidate,
                      int64_t numSweeps, int64_t exchangeWork, Random &random) {
  Allocation best{search.getProgram(candidate)};
  best.distances = assignDistances(getLifetimes(best.program));
  if (numSweeps > 0) {
    Allocation relaxed =
        allocateByRelaxation(search.schedule(candidate), numSweeps, random);
    if (relaxed.getEnergy() < best.getEnergy())
      best = std::move(relaxed);
  }
  exchangeDistances(getLifetimes(best.program), best.distances, exchangeWork,
                    random);
  int64_t energy = best.getEnergy();
  return {candidate, std::move(best), energy};
}

/// Anneals all, keeps the best quarter, and so on. Stops once more than
/// `patience` rounds have not improved on the best. Leaves the best first.
static void race(std::vector<Start> &starts, bool keepsOrder, int64_t numMoves,
                 double patience, Random &random) {
  constexpr size_t kCull = 4;
  int64_t numRounds = 1;
  for (size_t count = starts.size(); count > 1;
       count = llvm::divideCeil(count, kCull))
    ++numRounds;
  int64_t least = std::ranges::min_element(starts, {}, &Start::energy)->energy;
  for (int64_t round = 0; round < numRounds && patience >= 0; ++round) {
    for (auto &[candidate, allocation, energy] : starts) {
      anneal(allocation, keepsOrder, numMoves / numRounds / std::ssize(starts),
             random);
      energy = allocation.getEnergy();
    }
    std::multimap<int64_t, Start> ranked;
    for (Start &each : starts)
      ranked.emplace(each.energy, std::move(each));
    starts.resize(llvm::divideCeil(starts.size(), kCull));
    for (auto [kept, entry] : llvm::zip_first(starts, ranked))
      kept = std::move(entry.second);
    if (std::exchange(least, starts.front().energy) == starts.front().energy)
      --patience;
  }
}

Solution optimize(const Graph &graph, double effort, uint64_t seed) {
  Budget budget(graph.program, effort);
  Random random(seed);
  TilingSearch search(graph, random);
  if (effort > 0)
    search.run(budget.numTilings, budget.fidelity);

  // Rounding can cost a relaxed tiling its lead, so both rankings take part.
  std::vector<Start> starts;
  auto enter = [&](int64_t count, int64_t numSweeps) {
    for (const Candidate &candidate : search.getBest(count))
      starts.push_back(allocate(search, candidate, numSweeps / count,
                                budget.exchangeWork, random));
  };
  enter(budget.numStarts, /*numSweeps=*/0);
  if (budget.numSweeps > 0) {
    search.reconsider(budget.numRelaxedTilings, Fidelity::Relaxed);
    enter(budget.numStarts, budget.numSweeps);
  }
  bool keepsOrder = llvm::any_of(graph.groups, std::mem_fn(&Group::isFixed));
  race(starts, keepsOrder, budget.numMoves, std::log2(std::max(effort, 1.0)),
       random);

  auto &[candidate, allocation, energy] = starts.front();
  std::vector<uint32_t> cells =
      assignCells(getLifetimes(allocation.program), allocation.distances);
  return {std::move(allocation.program), std::move(cells), candidate.order,
          search.numEvaluated};
}

} // namespace mlir::grid::core

//===- Optimizer.cpp - Searches for the cheapest code of a graph ----------===//
//
// Each phase makes smaller changes than the last: to the tiling, to the copies,
// sums and cells of that order, and to single instructions. Budgets count work
// and not time, so a seed gives the same code on every computer.
//
//===----------------------------------------------------------------------===//

#include "Optimizer.h"

#include "Annealing/Anneal.h"
#include "Exchange.h"
#include "Relaxation/Relaxation.h"
#include "TilingSearch.h"

#include "llvm/ADT/Sequence.h"

namespace mlir::grid::core {

namespace {
/// The work of each phase. A phase that could not finish gets none.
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

struct Contender {
  Candidate candidate;
  Allocation allocation;
  int64_t energy;
};
} // namespace

Budget::Budget(const Program &program, double effort) {
  double size = program.size() + 1;
  auto scale = [&](auto... limits) {
    return std::lround(effort * std::min({limits...}));
  };
  // A large graph is allowed more time in total, or it would get too few.
  numTilings = scale(1000.0, 1e5 / std::sqrt(size), 1e8 / size);
  fidelity = size > 4e4 ? Fidelity::Estimated : Fidelity::Greedy;
  exchangeWork = scale(5e7);
  // The cost of a call depends on the data, so nothing can be fitted around it.
  if (size > 2e5 || program.outputs.empty() ||
      llvm::any_of(llvm::seq(program.size()), [&](Id step) {
        return program.getKind(step) == Action::Kind::Call;
      }))
    return;
  numRelaxedTilings = scale(16.0, 1.4e5 / size);
  numSweeps = scale(100.0, 4e6 / size);
  numMoves = scale(3e6, 2e4 * size);
  // With fewer moves, the annealing would not tell the starts apart.
  constexpr double kMovesPerStart = 1e4;
  numStarts = std::max<int64_t>(
      1, std::lround(static_cast<double>(numMoves) / (kMovesPerStart * size)));
}

static Contender allocate(TilingSearch &search, const Candidate &candidate,
                          const Budget &budget, Random &random) {
  Allocation best{search.getProgram(candidate)};
  best.distances = assignDistances(getLifetimes(best.program));
  if (std::optional<Allocation> relaxed =
          allocateByRelaxation(search.schedule(candidate),
                               budget.numSweeps / budget.numStarts, random);
      relaxed && relaxed->getEnergy() < best.getEnergy())
    best = std::move(*relaxed);
  exchangeDistances(getLifetimes(best.program), best.distances,
                    budget.exchangeWork, random);
  int64_t energy = best.getEnergy();
  return {candidate, std::move(best), energy};
}

/// Anneals all, keeps the best quarter, and so on. Stops once more than
/// `patience` rounds have not improved on the best. Leaves the best first.
static void race(std::vector<Contender> &contenders, bool keepsOrder,
                 int64_t numMoves, double patience, Random &random) {
  constexpr size_t kCull = 4;
  int64_t numRounds = 1;
  for (size_t count = contenders.size(); count > 1;
       count = llvm::divideCeil(count, kCull))
    ++numRounds;
  int64_t least =
      std::ranges::min_element(contenders, {}, &Contender::energy)->energy;
  for (int64_t round = 0; round < numRounds && patience >= 0; ++round) {
    for (auto &[candidate, allocation, energy] : contenders) {
      anneal(allocation, keepsOrder,
             numMoves / numRounds / std::ssize(contenders), random);
      energy = allocation.getEnergy();
    }
    std::ranges::sort(contenders, {}, [](const Contender &each) {
      return std::pair(each.energy, each.candidate.energy);
    });
    contenders.resize(llvm::divideCeil(contenders.size(), kCull));
    if (std::exchange(least, contenders.front().energy) ==
        contenders.front().energy)
      --patience;
  }
}

Solution optimize(const Graph &graph, double effort, uint64_t seed) {
  Budget budget(graph.program, effort);
  Random random(seed);
  TilingSearch search(graph, random);
  if (effort > 0)
    search.run(budget.numTilings, budget.fidelity);
  search.reconsider(budget.numRelaxedTilings, Fidelity::Relaxed);

  std::vector<Contender> contenders;
  for (const Candidate &candidate : search.getBest(budget.numStarts))
    contenders.push_back(allocate(search, candidate, budget, random));
  bool keepsOrder = llvm::any_of(graph.groups, [](const Group &group) {
    return group.isFixed && !group.steps.empty();
  });
  race(contenders, keepsOrder, budget.numMoves,
       std::log2(std::max(effort, 1.0)), random);

  auto &[candidate, allocation, energy] = contenders.front();
  std::vector<uint32_t> cells =
      assignCells(getLifetimes(allocation.program), allocation.distances);
  return {std::move(allocation.program), std::move(cells), candidate.order,
          search.numEvaluated};
}

} // namespace mlir::grid::core

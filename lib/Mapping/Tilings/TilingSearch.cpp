//===- TilingSearch.cpp - Finds a tiling for a problem --------------------===//

#include "Judge.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::grid::tiling {

static constexpr std::array<StringLiteral, 6> kStrategies = {
    "pruned", "random", "annealing", "genetic", "ilp", "exhaustive"};
static constexpr double kBudget = 40'000;
static constexpr double kExhaustiveBudget = 5'000'000;
static constexpr size_t kFindings = 8;

StringRef getName(Strategy strategy) {
  return kStrategies[llvm::to_underlying(strategy)];
}

llvm::Expected<Strategy> parseStrategy(StringRef name) {
  const auto *found = llvm::find(kStrategies, name.trim().lower());
  if (found == kStrategies.end())
    return llvm::createStringError("expected a search of " +
                                   llvm::join(kStrategies, ", ") +
                                   ", but found '" + name + "'");
  return static_cast<Strategy>(found - kStrategies.begin());
}

static llvm::Error run(Strategy strategy, Judge &judge) {
  switch (strategy) {
  case Strategy::Pruned:
    searchPruned(judge);
    break;
  case Strategy::Random:
    searchRandomly(judge);
    break;
  case Strategy::Annealing:
    anneal(judge);
    break;
  case Strategy::Genetic:
    evolve(judge);
    break;
  case Strategy::IntegerProgram:
    return solveIntegerProgram(judge);
  case Strategy::Exhaustive:
    searchExhaustively(judge);
  }
  return llvm::Error::success();
}

llvm::Expected<LeastTiling>
findLeastTiling(const Problem &problem, const Hierarchy &hierarchy,
                const std::optional<Dataflow> &dataflow) {
  Space space(problem, hierarchy);
  LeastTiling least;
  if (dataflow)
    if (llvm::Error error =
            space.restrictTo(*dataflow).moveInto(least.dataflow))
      return error;
  least.tiling = space.getTiling(space.getLeast());
  return least;
}

llvm::Expected<SearchResult> findTiling(const Problem &problem,
                                        const Hierarchy &hierarchy,
                                        const SearchRequest &request) {
  Space space(problem, hierarchy);
  SearchResult result;
  if (request.dataflow)
    if (llvm::Error error =
            space.restrictTo(*request.dataflow).moveInto(result.dataflow))
      return error;

  const SearchSettings &settings = request.settings;
  double usual =
      settings.strategy == Strategy::Exhaustive ? kExhaustiveBudget : kBudget;
  Judge judge(space, {request.objective, hierarchy.machine.grid.size()},
              settings.budget.value_or(
                  static_cast<int64_t>(usual * request.effort) + 1),
              settings.seed);
  if (judge.offer(space.getLeast()).score == kUnfit)
    return llvm::createStringError("not even the smallest tiles fit");
  if (!space.getFreeGenes().empty())
    if (llvm::Error error = run(settings.strategy, judge))
      return error;
  result.findings = judge.getFindings(kFindings);
  result.spent = judge.getSpent();
  result.isCutShort = judge.isSpent();
  return result;
}

} // namespace mlir::grid::tiling

//===- Finalists.cpp - The best tilings, by exact figures -----------------===//

#include "../../Draft.h"
#include "../../Model/Costing.h"
#include "../../Tuning.h"
#include "../Ranking.h"
#include "TilingChooser.h"

#include "gridloom/Lowering/Isolate.h"
#include "gridloom/Polyhedral/SetContext.h"
#include "gridloom/Stages/Advance.h"

namespace mlir::grid::tiling {

void TilingChooser::apply(const DistinctKernel &kernel,
                          const Finalist &finalist) const {
  setTiling(kernel.members, finalist.finding.tiling);
  for (NestOp nest : llvm::map_range(kernel.members, getNest))
    if (unrouted.contains(nest))
      nest.setRoute(finalist.addsTrees ? std::optional(Route::Tree)
                                       : std::nullopt);
}

FailureOr<std::optional<Figures>>
TilingChooser::analyze(func::FuncOp mapped, int64_t &visits) const {
  if (options.onRound)
    options.onRound();
  return costCandidate(
      mapped, [](func::FuncOp copy) { return advance(copy, Stage::Messages); },
      visits);
}

/// The estimate ignores how transfers overlap, so the exact analysis decides
/// between the tilings that it puts close together. The best comes first.
FailureOr<Finalists> TilingChooser::holdFinal(const DistinctKernel &kernel,
                                              ArrayRef<Finding> findings,
                                              Goal aim) {
  auto finalists = llvm::map_to_vector<0>(
      findings, [](const Finding &each) { return Finalist{each}; });
  double limit = (findings.front().value + 1) * kTuning.closeTilings;
  auto close = MutableArrayRef(finalists).take_while(
      [&](const Finalist &each) { return each.finding.value + 1 <= limit; });
  if (close.size() == 1 && !hasRivals())
    return finalists;
  auto visits = static_cast<int64_t>(static_cast<double>(kTuning.visits) / 2 *
                                     options.effort);
  SetContext sets;
  SetContext::Scope scope(sets);
  for (auto *next = close.begin(); next != close.end() && visits > 0; ++next) {
    setTiling(kernel.members, next->finding.tiling);
    IsolatedNest alone(getNest(heaviest));
    FailureOr<std::optional<Figures>> figures =
        analyze(alone.getFunction(), visits);
    if (failed(figures))
      return failure();
    next->figures = *figures;
    if (!next->figures)
      break;
    std::rotate(std::find_if(close.begin(), next,
                             [&](const Finalist &other) {
                               return aim.prefers(next->getCost(),
                                                  other.getCost());
                             }),
                next, next + 1);
  }
  return finalists;
}

/// Adds what each other objective would choose, in front if that is better.
LogicalResult TilingChooser::addRivals(const DistinctKernel &kernel,
                                       Finalists &finalists) {
  for (Objective other : kParetoObjectives) {
    if (other == goal.objective)
      continue;
    FailureOr<std::vector<SearchResult>> results = search(kernel, other);
    if (failed(results))
      return failure();
    FailureOr<Finalists> theirs =
        holdFinal(kernel, results->front().findings, {other, goal.processors});
    if (failed(theirs))
      return failure();
    Finalist rival = theirs->front();
    rival.wins = other;
    rival.finding.value = goal.getValue(rival.finding.estimate);
    const Finalist &best = finalists.front();
    bool isBetter =
        rival.figures && best.figures
            ? goal.prefers(rival.getCost(), best.getCost())
            : goal.prefers(rival.finding.estimate, best.finding.estimate);
    auto isSame = [&](const Finalist &each) {
      return each.finding.tiling == rival.finding.tiling;
    };
    if (isBetter)
      llvm::erase_if(finalists, isSame);
    if (llvm::none_of(finalists, isSame))
      finalists.insert(isBetter ? finalists.begin() : finalists.end(), rival);
  }
  return success();
}

/// A tree combines whole tiles, and so needs more room than a pipeline does for
/// its slices.
bool TilingChooser::fitsWithTrees(const DistinctKernel &kernel) const {
  DenseSet<NestOp> nests(llvm::from_range,
                         llvm::map_range(kernel.members, getNest));
  return llvm::all_of(kernels, [&](const Kernel *each) {
    if (!nests.contains(getNest(each)) || each->isDirect())
      return true;
    Problem problem = each->problem;
    problem.radix = kTreeRadix;
    FailureOr<Tiling> tiling = each->readTiling(hierarchy);
    return succeeded(tiling) &&
           !ReusePlan(problem, getRooms(*each), *tiling).findOverflow();
  });
}

/// Adds what each objective would choose with trees for its pipelines, where
/// they save depth.
LogicalResult TilingChooser::addTrees(const DistinctKernel &kernel,
                                      Finalists &finalists) {
  if (!unrouted.contains(getNest(heaviest)))
    return success();
  Finalists chosen = {finalists.front()};
  llvm::copy_if(llvm::drop_begin(finalists), std::back_inserter(chosen),
                [](const Finalist &each) { return each.wins.has_value(); });
  for (const Finalist &plain : chosen) {
    Finalist trees{.finding = plain.finding, .addsTrees = true};
    apply(kernel, trees);
    if (!plain.figures || !fitsWithTrees(kernel))
      continue;
    int64_t visits = kTuning.visits;
    FailureOr<std::optional<Figures>> figures =
        analyze(IsolatedNest(getNest(heaviest)).getFunction(), visits);
    if (failed(figures))
      return failure();
    trees.figures = *figures;
    if (!trees.figures || trees.figures->depth >= plain.figures->depth)
      continue;
    for (Finalist &other : finalists)
      if (other.wins && other.figures &&
          Goal{*other.wins, goal.processors}.prefers(trees.getCost(),
                                                     other.getCost()))
        trees.wins = std::exchange(other.wins, std::nullopt);
    const Finalist &best = finalists.front();
    bool isBetter =
        best.figures && goal.prefers(trees.getCost(), best.getCost());
    finalists.insert(isBetter ? finalists.begin() : finalists.end(), trees);
  }
  return success();
}

/// Analyses the whole function with each finalist.
LogicalResult TilingChooser::addFront(const DistinctKernel &kernel,
                                      ArrayRef<Finalist> finalists,
                                      Ranking &ranking) {
  int64_t visits = std::numeric_limits<int64_t>::max();
  for (auto [contender, finalist] : llvm::zip_equal(ranking, finalists)) {
    if (contender.figures)
      continue;
    apply(kernel, finalist);
    FailureOr<std::optional<Figures>> figures =
        analyze(Draft(function).function, visits);
    if (failed(figures))
      return failure();
    contender.figures = *figures;
  }
  markFront(ranking, [](size_t) { return true; });
  return success();
}

/// Adds up the estimates, and what they would be if the sums that must keep
/// their order, and so leave processors idle, could fill the grid.
void TilingChooser::assess(Contender &winner) const {
  Metrics total;
  double waiting = 0;
  for (const DistinctKernel &each : distinct) {
    const Kernel &kernel = *each.members.front();
    const Finding &best = each.result.findings.front();
    double runs = kernel.runs * static_cast<double>(each.members.size());
    total += best.estimate * runs;
    double words = 1;
    double terms = 1;
    for (const Loop &loop : kernel.problem.loops)
      (loop.kind == Loop::Kind::Ordered ? terms : words) *=
          static_cast<double>(loop.extent);
    double gain = std::min(terms, static_cast<double>(goal.processors) / words);
    if (kernel.problem.isSumOfFloats && gain > 1)
      waiting += best.estimate.steps * runs * (1 - 1 / gain);
  }
  winner.value =
      goal.getValue(winner.figures ? Metrics::get(*winner.figures) : total);
  winner.isHeldBackBySums =
      goal.getValue(total - Metrics{.steps = waiting}) * kTuning.notableGain <
      goal.getValue(total);
}

/// Settles the tiling of the heaviest statement, and of those like it.
FailureOr<Ranking> TilingChooser::rank(const DistinctKernel &kernel) {
  FailureOr<Finalists> finalists =
      holdFinal(kernel, kernel.result.findings, goal);
  if (failed(finalists) ||
      (hasRivals() && (failed(addRivals(kernel, *finalists)) ||
                       failed(addTrees(kernel, *finalists)))))
    return failure();
  const Finalist &best = finalists->front();
  bool isWhole = tasks.size() == 1;
  Ranking ranking;
  for (const Finalist &each : *finalists) {
    auto getValue = [&](const Finalist &own) {
      return each.figures && own.figures
                 ? goal.getValue(Metrics::get(*own.figures))
                 : own.finding.value;
    };
    std::string verdict = describeLoss(goal, getValue(each), getValue(best),
                                       each.figures.has_value()) +
                          (isWhole ? "" : " in its nest");
    if (each.wins)
      verdict = "the best for " + stringifyObjective(*each.wins).str();
    ranking.push_back(
        {(each.addsTrees ? "via tree, " : "") +
             each.finding.tiling.print(heaviest->problem.getLoopNames()),
         isWhole ? each.figures : std::nullopt, &each == &best ? "" : verdict});
  }
  if (options.pareto && failed(addFront(kernel, *finalists, ranking)))
    return failure();
  apply(kernel, best);
  assess(ranking.front());
  return ranking;
}

} // namespace mlir::grid::tiling

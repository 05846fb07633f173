//===- Choose.cpp - Gives each statement a tiling -------------------------===//

#include "gridloom/Accelerator/Kernel.h"
#include "gridloom/Accelerator/Stages.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Lowering/Stages.h"
#include "gridloom/Mapping/Mapper.h"
#include "gridloom/Stages/Advance.h"

#include "../Costing.h"
#include "../Score.h"
#include "../Subject.h"
#include "Room.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid::tiling {
namespace {

class Chooser {
public:
  Chooser(func::FuncOp function, const SearchOptions &options)
      : function(function), options(options), hierarchy(getHierarchy(function)),
        goal{getObjective(function), hierarchy.machine.grid.size()} {}

  FailureOr<Ranking> run(const NestTasks &tasks);

private:
  FailureOr<SearchResult> search(const Kernel &kernel,
                                 const std::optional<Dataflow> &dataflow,
                                 Objective objective) const;
  /// Returns where the tiling comes from, in words.
  FailureOr<std::string> choose(const Kernel &kernel);
  std::string getName(const Finding &finding) const {
    return finding.tiling.print(heaviest->problem.getLoopNames());
  }
  /// Gives `contender` the figures of the function if the heaviest statement
  /// has its tiling, unless they take more than `visits` to find.
  LogicalResult analyze(Contender &contender, int64_t &visits) const;
  FailureOr<Ranking> holdFinal();
  LogicalResult annotate(NestOp nest, ArrayRef<Task> tasks);
  LogicalResult addFront(Ranking &ranking);

  func::FuncOp function;
  const SearchOptions &options;
  Hierarchy hierarchy;
  Goal goal;
  /// The kernel with the most instances, and what its search was given and
  /// found.
  const Kernel *heaviest = nullptr;
  std::optional<Dataflow> heaviestDataflow;
  SmallVector<Finding, 0> findings;
  DenseMap<const Kernel *, std::string> reasons;
};

} // namespace

static bool beats(const Figures &a, const Figures &b) {
  return a.energy <= b.energy && a.depth <= b.depth && a.steps <= b.steps &&
         std::tie(a.energy, a.depth, a.steps) !=
             std::tie(b.energy, b.depth, b.steps);
}

FailureOr<SearchResult> Chooser::search(const Kernel &kernel,
                                        const std::optional<Dataflow> &dataflow,
                                        Objective objective) const {
  constexpr double kLeastShare = 0.1;
  if (options.onTrial)
    options.onTrial();
  double share =
      std::max(kernel.getInstances() / heaviest->getInstances(), kLeastShare);
  llvm::Expected<SearchResult> result = findTiling(
      kernel.problem, hierarchy,
      {options.tilings, objective, options.effort * share, dataflow});
  if (!result)
    return emitError(kernel.op->getLoc(), llvm::toString(result.takeError()));
  return std::move(*result);
}

/// Warns of a statement that matters, and whose loops leave nothing to spread.
static void warnIfSequential(const Kernel &kernel, const Kernel &heaviest) {
  constexpr double kNegligibleShare = 0.1;
  if (isOpaque(kernel.op))
    emitWarning(kernel.op->getLoc(), "this nest runs on one processor, because "
                                     "it is not affine");
  else if (kernel.runs > 1 && getVolume(kernel.problem.getExtents()) == 1 &&
           kernel.runs > kNegligibleShare * heaviest.getInstances())
    emitWarning(kernel.op->getLoc(),
                "this statement runs on one processor, an instance at a time, "
                "because each of its loops carries a dependence or divides a "
                "subscript of its output");
}

FailureOr<std::string> Chooser::choose(const Kernel &kernel) {
  StmtOp op = kernel.op;
  Tiling tiling;
  std::string reason = "as given";
  FailureOr<std::optional<Tiling>> given = getGivenTiling(kernel, hierarchy);
  if (failed(given))
    return failure();
  if (const std::optional<Tiling> &factors = *given) {
    tiling = *factors;
  } else {
    std::optional<Dataflow> dataflow = getDataflow(op);
    FailureOr<SearchResult> result = search(kernel, dataflow, goal.objective);
    if (failed(result))
      return failure();
    tiling = result->findings.front().tiling;
    reason = llvm::formatv("{0}{1}the best of {2} by {3}", result->dataflow,
                           dataflow ? ", " : "", result->spent, goal.getName());
    if (result->isCutShort && options.tilings.strategy == Strategy::Exhaustive)
      emitWarning(op.getLoc(), "the budget ended the exhaustive search early; "
                               "raise --budget, or choose another search");
    if (&kernel == heaviest) {
      heaviestDataflow = dataflow;
      findings = result->findings;
    }
  }
  warnIfSequential(kernel, *heaviest);
  op.removeTilingAttr();
  op.setMappingAttr(kernel.getMapping(hierarchy, tiling));
  return reason;
}

LogicalResult Chooser::analyze(Contender &contender, int64_t &visits) const {
  StmtOp op = heaviest->op;
  MappingAttr chosen = op.getMappingAttr();
  op.setMappingAttr(heaviest->getMapping(
      hierarchy, llvm::cantFail(Tiling::parse(
                     contender.name, heaviest->problem.getLoopNames()))));
  Draft draft(function);
  op.setMappingAttr(chosen);
  auto lower = [](func::FuncOp copy) { return advance(copy, Stage::Messages); };
  FailureOr<std::optional<Figures>> figures =
      costCandidate(draft.function, lower, visits);
  contender.figures = figures.value_or(std::nullopt);
  return figures;
}

/// The estimate ignores how transfers overlap, so the exact analysis decides
/// between the tilings that it puts close together.
FailureOr<Ranking> Chooser::holdFinal() {
  constexpr double kClose = 1.1;
  constexpr double kVisits = 2e6;
  auto visits = static_cast<int64_t>(kVisits * options.effort);
  auto getRatio = [&](const Finding &finding) {
    return (finding.value + 1) / (findings.front().value + 1);
  };
  bool isClose = findings.size() > 1 && getRatio(findings[1]) <= kClose;
  Ranking ranking;
  for (const Finding &finding : findings) {
    Contender &own = ranking.emplace_back(getName(finding));
    if (isClose && visits > 0 && getRatio(finding) <= kClose &&
        failed(analyze(own, visits)))
      return failure();
    isClose = own.figures.has_value();
    if (!isClose && ranking.size() > 1)
      own.verdict = llvm::formatv("estimated at {0:f2} times the {1}",
                                  getRatio(finding), goal.getName());
  }
  auto finalists = MutableArrayRef(ranking).take_while(
      [](const Contender &each) { return each.figures.has_value(); });
  auto getForecast = [](const Contender &each) {
    return Forecast::get(each.figures.value_or(Figures()));
  };
  for (auto *next = finalists.begin(); next != finalists.end(); ++next) {
    auto *best = std::min_element(
        next, finalists.end(), [&](const Contender &a, const Contender &b) {
          return goal.prefers(getForecast(a), getForecast(b));
        });
    std::rotate(next, best, best + 1);
    if (next == finalists.begin())
      StmtOp(heaviest->op)
          .setMappingAttr(
              heaviest->getMapping(hierarchy, findings[best - next].tiling));
    else
      next->verdict =
          llvm::formatv("{0:f2} times the {1}",
                        (goal.getValue(getForecast(*next)) + 1) /
                            (goal.getValue(getForecast(ranking.front())) + 1),
                        goal.getName());
  }
  return ranking;
}

/// Adds the best tilings for the other objectives, and analyses them all.
LogicalResult Chooser::addFront(Ranking &ranking) {
  for (Objective other : {Objective::EnergySteps, Objective::Energy,
                          Objective::Depth, Objective::Steps}) {
    FailureOr<SearchResult> result = search(*heaviest, heaviestDataflow, other);
    if (failed(result))
      return failure();
    std::string name = getName(result->findings.front());
    if (std::ranges::count(ranking, name, &Contender::name) == 0)
      ranking.push_back(
          {name, {}, ("the best for " + stringifyObjective(other)).str()});
  }
  int64_t visits = std::numeric_limits<int64_t>::max();
  for (Contender &contender : ranking)
    if (!contender.figures && failed(analyze(contender, visits)))
      return failure();
  for (Contender &each : ranking)
    each.isOnFront =
        each.figures && llvm::none_of(ranking, [&](const Contender &other) {
          return other.figures && beats(*other.figures, *each.figures);
        });
  return success();
}

/// Says what was chosen, and drops what has no effect.
LogicalResult Chooser::annotate(NestOp nest, ArrayRef<Task> tasks) {
  SmallVector<std::string> notes;
  for (const Kernel *kernel : getKernels(tasks)) {
    StmtOp op = kernel->op;
    FailureOr<Tiling> tiling = kernel->readTiling(hierarchy);
    if (failed(tiling))
      return failure();
    emitRemark(op.getLoc(), notes.emplace_back(kernel->describe(*tiling) +
                                               ", " + reasons.at(kernel)));
    if (!kernel->combiner || mayReorder(kernel->combiner, false))
      op.setReassociate(false);
  }
  nest.setNote(llvm::join(notes, "; "));
  return success();
}

static LogicalResult checkGiven(NestOp nest) {
  WorkBudget budget(getWorkLimit(nest));
  LogicalResult result = runUntilSpent(
      nest, [](NestOp mapped) { return LogicalResult(getLegalTasks(mapped)); });
  return WorkBudget::isSpent() ? reportTooIntricate(nest.getLoc()) : result;
}

FailureOr<Ranking> Chooser::run(const NestTasks &tasks) {
  for (const std::vector<Task> &own : tasks)
    for (const Kernel *kernel : getKernels(own))
      if (!heaviest || kernel->getInstances() > heaviest->getInstances())
        heaviest = kernel;

  for (auto [nest, own] : llvm::zip_equal(function.getOps<NestOp>(), tasks)) {
    DenseSet<Operation *> running;
    bool hasGiven = false;
    for (const Kernel *kernel : getKernels(own)) {
      StmtOp op = kernel->op;
      hasGiven |=
          op.getMapping() || isa_and_present<TilingAttr>(op.getTilingAttr());
      FailureOr<std::string> reason = choose(*kernel);
      if (failed(reason))
        return failure();
      reasons[kernel] = std::move(*reason);
      running.insert(op);
    }
    nest.walk([&](StmtOp statement) {
      if (!running.contains(statement))
        statement.erase();
    });
    if (hasGiven && failed(checkGiven(nest)))
      return failure();
  }
  auto store =
      StringAttr::get(function.getContext(), hierarchy.getMemoryName(0));
  for (Value array : getArrays(function))
    setResidence(array, ResidenceAttr::get(function.getContext(), store));
  FailureOr<Ranking> ranking = holdFinal();
  if (failed(ranking) ||
      (options.pareto && !ranking->empty() && failed(addFront(*ranking))))
    return failure();
  for (auto [nest, own] : llvm::zip_equal(function.getOps<NestOp>(), tasks))
    if (failed(annotate(nest, own)))
      return failure();
  setStage(function, Stage::Mapped);
  return ranking;
}

} // namespace mlir::grid::tiling

mlir::FailureOr<mlir::grid::Ranking>
mlir::grid::chooseTilings(func::FuncOp function, const SearchOptions &options) {
  if (failed(tiling::checkForStores(function)))
    return failure();
  if (options.reassociate)
    function.walk([](StmtOp statement) { statement.setReassociate(true); });
  FailureOr<tiling::NestTasks> tasks = tiling::findTasksThatFit(function);
  if (failed(tasks))
    return failure();
  return tiling::Chooser(function, options).run(*tasks);
}

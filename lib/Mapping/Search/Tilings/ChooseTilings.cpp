//===- ChooseTilings.cpp - Gives each statement a tiling ------------------===//

#include "../../Draft.h"
#include "../../Model/Costing.h"
#include "../../Model/Roofline.h"
#include "../Ranking.h"
#include "../Residence/Prepare.h"
#include "../Search.h"
#include "Room.h"

#include "FindTiling.h"
#include "gridloom/Accelerator/Stages.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Lowering/Isolate.h"
#include "gridloom/Lowering/Stages.h"
#include "gridloom/Mapping/Notes.h"
#include "gridloom/Polyhedral/SetContext.h"
#include "gridloom/Stages/Advance.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace mlir::grid::tiling {
namespace {

/// Statements that pose the same problem, and share one search.
struct DistinctKernel {
  SmallVector<const Kernel *> members;
  std::optional<Dataflow> dataflow;
  SearchResult result;
};

struct Finalist {
  Finding finding;
  /// Of the heaviest statement's nest alone.
  std::optional<Figures> figures;
  /// Another objective, for which it is the best.
  std::optional<Objective> wins;
  /// Whether shared tiles go by trees, where the nest names no route.
  bool addsTrees = false;

  Metrics getCost() const {
    return figures ? Metrics::get(*figures) : finding.estimate;
  }
};
using Finalists = SmallVector<Finalist, 0>;

class TilingChooser {
public:
  TilingChooser(func::FuncOp function, const SearchOptions &options,
                const NestTasks &tasks);

  FailureOr<Ranking> run();

private:
  Hierarchy getRooms(const Kernel &kernel) const {
    return rooms.getAt(kernel.op->getParentOfType<NestOp>());
  }
  LogicalResult sortKernels();
  /// Of the budget for the heaviest.
  double getShare(const DistinctKernel &kernel) const;
  FailureOr<SearchResult> searchOnce(const DistinctKernel &kernel,
                                     Objective objective,
                                     uint64_t restart) const;
  FailureOr<std::vector<SearchResult>> search(ArrayRef<DistinctKernel> all,
                                              Objective objective) const;
  void setTiling(ArrayRef<const Kernel *> members, const Tiling &tiling) const;
  void apply(const DistinctKernel &kernel, const Finalist &finalist) const;
  bool fitsWithTrees(const DistinctKernel &kernel) const;
  LogicalResult addTrees(const DistinctKernel &kernel, Finalists &finalists);
  FailureOr<std::optional<Figures>> analyze(func::FuncOp mapped,
                                            int64_t &visits) const;
  FailureOr<Finalists> holdFinal(const DistinctKernel &kernel,
                                 ArrayRef<Finding> findings, Goal aim);
  LogicalResult addRivals(const DistinctKernel &kernel, Finalists &finalists);
  FailureOr<Ranking> rank(const DistinctKernel &kernel);
  LogicalResult addFront(const DistinctKernel &kernel,
                         ArrayRef<Finalist> finalists, Ranking &ranking);
  bool hasRivals() const {
    return options.pareto || goal.objective != Objective::EnergySteps;
  }
  void assess(Contender &winner) const;
  LogicalResult annotate(NestOp nest, ArrayRef<Task> own) const;

  func::FuncOp function;
  const SearchOptions &options;
  const NestTasks &tasks;
  Rooms rooms;
  const Hierarchy &hierarchy = rooms.whole;
  Goal goal;
  SmallVector<const Kernel *> kernels;
  /// The kernel with the most instances.
  const Kernel *heaviest = nullptr;
  /// Those that the user has not tiled.
  std::vector<DistinctKernel> distinct;
  DenseMap<const Kernel *, size_t> numbers;
  /// The nests whose route is the search's to choose.
  DenseSet<NestOp> unrouted;
};

} // namespace

static NestOp getNest(const Kernel *kernel) {
  return kernel->op->getParentOfType<NestOp>();
}

TilingChooser::TilingChooser(func::FuncOp function,
                             const SearchOptions &options,
                             const NestTasks &tasks)
    : function(function), options(options), tasks(tasks), rooms(function),
      goal{getObjective(function), hierarchy.machine.grid.size()} {
  for (const std::vector<Task> &own : tasks)
    llvm::append_range(kernels, getKernels(own));
  for (const Kernel *kernel : kernels) {
    if (!kernel->isDirect() &&
        (!heaviest || kernel->getInstances() > heaviest->getInstances()))
      heaviest = kernel;
    if (!getRequestedRoute(kernel->op))
      unrouted.insert(getNest(kernel));
  }
}

/// All that a search depends on. Names matter only to a dataflow.
static std::string getKey(const Kernel &kernel, const Hierarchy &hierarchy) {
  std::string key = getSignature(kernel.problem);
  llvm::raw_string_ostream os(key);
  Attribute dataflow = StmtOp(kernel.op).getTilingAttr();
  os << kernel.runs << ' ' << dataflow.getAsOpaquePointer();
  SmallVector<Footprint> whole(hierarchy.room.size());
  for (const Operand &operand : kernel.problem.operands) {
    os << ';' << (dataflow ? operand.name : "");
    for (unsigned level : llvm::seq_inclusive(1U, hierarchy.getNumLevels())) {
      unsigned memory = hierarchy.getMemory(level, operand).value_or(0);
      os << ' ' << memory;
      whole[memory] += Footprint::get(
          operand.countWords(kernel.problem.getExtents()), operand.wordBytes);
    }
  }
  // A store has no use for more than two tiles of each operand.
  for (unsigned store : llvm::seq(1U, hierarchy.getProcessors()))
    os << ';'
       << std::min(hierarchy.room[store].amount,
                   2 * hierarchy.room[store].measure(whole[store]));
  return key;
}

/// Maps the kernels that the user has tiled, and groups the others.
LogicalResult TilingChooser::sortKernels() {
  std::map<std::string, size_t> byKey;
  for (const Kernel *kernel : kernels) {
    FailureOr<std::optional<Tiling>> given = getGivenTiling(*kernel, hierarchy);
    if (failed(given))
      return failure();
    if (const std::optional<Tiling> &factors = *given) {
      setTiling(kernel, *factors);
      continue;
    }
    auto [entry, isNew] =
        byKey.try_emplace(getKey(*kernel, getRooms(*kernel)), distinct.size());
    if (isNew)
      distinct.push_back({.dataflow = getDataflow(kernel->op)});
    distinct[numbers[kernel] = entry->second].members.push_back(kernel);
  }
  return success();
}

double TilingChooser::getShare(const DistinctKernel &kernel) const {
  double share =
      kernel.members.front()->getInstances() / heaviest->getInstances();
  return std::max(share, std::clamp(std::sqrt(share), kTuning.leastTilingShare,
                                    kTuning.leastWorkShare));
}

FailureOr<SearchResult> TilingChooser::searchOnce(const DistinctKernel &kernel,
                                                  Objective objective,
                                                  uint64_t restart) const {
  SearchSettings settings = options.steering;
  settings.seed += restart;
  const Kernel &first = *kernel.members.front();
  double total = 0;
  for (const DistinctKernel &each : distinct)
    total += getShare(each);
  double share =
      getShare(kernel) * std::min(1.0, kTuning.mostTilingBudgets / total);
  llvm::Expected<SearchResult> result = findTiling(
      first.problem, getRooms(first),
      {settings, objective, options.effort * share, kernel.dataflow});
  if (!result)
    return emitError(first.op->getLoc(), llvm::toString(result.takeError()));
  if (result->isCutShort && objective == goal.objective)
    emitWarning(first.op->getLoc(), kCutShortWarning);
  return std::move(*result);
}

/// Annealing now and then misses the best tiling by a few percent, and two runs
/// seldom both do. So the heaviest statement is searched twice, side by side.
FailureOr<std::vector<SearchResult>>
TilingChooser::search(ArrayRef<DistinctKernel> all, Objective objective) const {
  const DistinctKernel *twice = llvm::find_if(all, [&](const auto &kernel) {
    return llvm::is_contained(kernel.members, heaviest) &&
           !options.steering.budget &&
           options.steering.strategy == Strategy::Pruned;
  });
  std::vector<SearchResult> results(all.size() + (twice == all.end() ? 0 : 1));
  auto run = [&](size_t index) {
    FailureOr<SearchResult> result = index < all.size()
                                         ? searchOnce(all[index], objective, 0)
                                         : searchOnce(*twice, objective, 1);
    if (succeeded(result))
      results[index] = std::move(*result);
    return LogicalResult(result);
  };
  if (failed(runTasks(function->getContext(), results.size(), run)))
    return failure();
  if (twice != all.end())
    results[twice - all.begin()].merge(results.back(),
                                       {objective, goal.processors});
  results.resize(all.size());
  return results;
}

void TilingChooser::setTiling(ArrayRef<const Kernel *> members,
                              const Tiling &tiling) const {
  for (const Kernel *kernel : members) {
    StmtOp op = kernel->op;
    op.removeTilingAttr();
    op.setMappingAttr(kernel->getMapping(hierarchy, tiling));
  }
}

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

/// How near the best estimate is known to be to the least possible.
static std::string describeGap(const SearchResult &result) {
  double best = result.findings.front().value;
  if (result.bound >= best)
    return ", proved optimal for the estimate";
  if (result.bound == 0)
    return "";
  return llvm::formatv(", estimated within {0:f2} times of a lower bound",
                       std::ceil(100 * best / result.bound) / 100);
}

/// Says what was chosen, and drops what has no effect.
LogicalResult TilingChooser::annotate(NestOp nest, ArrayRef<Task> own) const {
  SmallVector<std::string> notes = describeGroup(nest, getKernels(own));
  if (!notes.empty())
    emitRemark(nest.getLoc(), llvm::join(notes, "; "));
  for (const Kernel *kernel : getKernels(own)) {
    StmtOp op = kernel->op;
    op->removeAttr(GridDialect::kGroupAttr);
    if (kernel->isDirect()) {
      op.setReassociate(false);
      continue;
    }
    FailureOr<Tiling> tiling = kernel->readTiling(hierarchy);
    if (failed(tiling))
      return failure();
    std::string reason = "as given";
    if (auto number = numbers.find(kernel); number != numbers.end()) {
      const auto &[members, dataflow, result] = distinct[number->second];
      // The bound is then one of pipelines only.
      bool hasAddedTrees = unrouted.contains(nest) && nest.getRoute();
      reason = llvm::formatv("{0}{1}the best of {2} by {3}{4}", result.dataflow,
                             dataflow ? ", " : "", result.spent, goal.getName(),
                             hasAddedTrees ? "" : describeGap(result));
    }
    warnIfSequential(*kernel, *heaviest);
    emitRemark(op.getLoc(),
               notes.emplace_back(kernel->describe(*tiling) + ", " + reason));
    if (!kernel->combiner || mayReorder(kernel->combiner, false))
      op.setReassociate(false);
  }
  nest.setNote(llvm::join(notes, "; "));
  return success();
}

/// A name that is mistyped would send its array around the memory.
static void warnOfUnknownArrays(func::FuncOp function) {
  llvm::StringSet<> known;
  function.walk([&](Operation *op) {
    for (Value array : op->getOperands())
      if (isa<MemRefType>(array.getType()))
        known.insert_range(std::array{getName(array), getIdentifier(array)});
  });
  auto check = [&](const auto &memory) {
    for (StringRef array : memory.holds.arrays)
      if (!known.contains(array))
        emitWarning(function.getLoc())
            << "'" << memory.name << "' holds '" << array
            << "', but this function uses no array of that name; correct the "
               "machine, or name an argument by its number, as in arg0";
  };
  Description machine = getMachine(function).getDescription();
  llvm::for_each(machine.stores, check);
  llvm::for_each(machine.memories, check);
}

static LogicalResult checkGiven(NestOp nest, const Hierarchy &hierarchy) {
  WorkBudget budget(getWorkLimit(nest));
  LogicalResult result = runUntilSpent(nest, [&](NestOp mapped) {
    return LogicalResult(getLegalTasks(mapped, hierarchy));
  });
  return WorkBudget::isSpent() ? reportTooIntricate(nest.getLoc()) : result;
}

FailureOr<Ranking> TilingChooser::run() {
  if (failed(sortKernels()))
    return failure();
  FailureOr<std::vector<SearchResult>> results =
      search(distinct, goal.objective);
  if (failed(results))
    return failure();
  for (auto [kernel, result] : llvm::zip_equal(distinct, *results)) {
    kernel.result = std::move(result);
    setTiling(kernel.members, kernel.result.findings.front().tiling);
  }

  for (auto [nest, own] : llvm::zip_equal(function.getOps<NestOp>(), tasks)) {
    if (isOnProcessors(nest))
      continue;
    // A statement without a kernel has no instances.
    DenseSet<Operation *> running;
    bool hasGiven = false;
    for (const Kernel *kernel : getKernels(own)) {
      running.insert(kernel->op);
      hasGiven |= !numbers.contains(kernel) && !kernel->isDirect();
    }
    nest.walk([&](StmtOp statement) {
      if (!running.contains(statement))
        statement.erase();
    });
    if (hasGiven && failed(checkGiven(nest, rooms.getAt(nest))))
      return failure();
  }
  auto store =
      StringAttr::get(function.getContext(), hierarchy.getMemoryName(0));
  for (Value array : getArrays(function))
    if (!getResidence(array) && !getLayout(array))
      setResidence(array, ResidenceAttr::get(function.getContext(), store));

  FailureOr<Ranking> ranking = Ranking();
  if (numbers.contains(heaviest))
    ranking = rank(distinct[numbers.at(heaviest)]);
  if (failed(ranking))
    return failure();
  for (auto [nest, own] : llvm::zip_equal(function.getOps<NestOp>(), tasks))
    if (!isOnProcessors(nest) && failed(annotate(nest, own)))
      return failure();
  setStage(function, Stage::Mapped);
  return ranking;
}

} // namespace mlir::grid::tiling

mlir::FailureOr<mlir::grid::Ranking>
mlir::grid::chooseTilings(func::FuncOp function, const SearchOptions &options) {
  if (failed(tiling::checkForStores(function)))
    return failure();
  tiling::warnOfUnknownArrays(function);
  FailureOr<tiling::NestTasks> tasks = tiling::prepareNests(function, options);
  if (failed(tasks))
    return failure();
  return tiling::TilingChooser(function, options, *tasks).run();
}

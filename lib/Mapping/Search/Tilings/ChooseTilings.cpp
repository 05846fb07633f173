//===- ChooseTilings.cpp - Gives each statement a tiling ------------------===//

#include "../../Model/Roofline.h"
#include "../Search.h"
#include "Room.h"
#include "TilingChooser.h"

#include "gridloom/Accelerator/Stages.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"
#include "gridloom/Mapping/Notes.h"
#include "gridloom/Polyhedral/SetContext.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace mlir::grid::tiling {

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

//===- Mapper.cpp - Chooses layouts and mappings --------------------------===//

#include "gridloom/Mapping/Mapper.h"

#include "Reassociation.h"
#include "Search/Explain.h"
#include "Search/ProgramSearch.h"
#include "Search/Ranking.h"
#include "Search/Residence/Residence.h"
#include "Space/Topologies.h"
#include "Tuning.h"

#include "gridloom/Accelerator/Stages.h"
#include "gridloom/Dialect/LaneLoops.h"
#include "gridloom/Dialect/Limits.h"
#include "gridloom/Fusion/Glue.h"
#include "gridloom/Lowering/Stages.h"

namespace mlir::grid {

namespace {
/// Searches again and again, with more memory or with a nest confined to one
/// processor, until a search succeeds.
class Mapper {
public:
  /// If it `isOptional`, it gives up on a memory that is too small.
  Mapper(func::FuncOp function, const SearchOptions &options, bool isOptional)
      : function(function), options(options), isOptional(isOptional),
        machine(getMachine(function)),
        goal{getObjective(function), machine.getGeometry().size()},
        asked(getMemory(function)) {}

  FailureOr<Ranking> run();

private:
  /// Nothing if the function or its memory has changed for another attempt.
  using Attempt = FailureOr<std::optional<Ranking>>;

  Attempt attempt();
  Attempt confineNests(const NestGraph &graph, ArrayRef<unsigned> distinct);
  Attempt raiseMemory(const Solution &solution);
  FailureOr<std::deque<Join>> buildJoins(NestGraph &graph) const;
  FailureOr<Solution *> searchObjectives(ProgramSearch &search) const;

  func::FuncOp function;
  const SearchOptions &options;
  bool isOptional;
  MachineOp machine;
  Goal goal;
  /// The user's memory, or else the default.
  Capacity asked;
  /// Once nothing has fitted the user's: what came closest in the last attempt,
  /// and how often the memory has been raised.
  std::optional<MemoryNeed> closest;
  std::shared_ptr<Draft> closestFunction;
  unsigned numRaises = 0;
  DenseSet<Operation *> confined;
};
} // namespace

Mapper::Attempt Mapper::confineNests(const NestGraph &graph,
                                     ArrayRef<unsigned> distinct) {
  SetVector<unsigned> members;
  for (unsigned index : distinct) {
    const DistinctNest &nest = graph.distinct[index];
    if (nest.profile && !isFree(nest.getModel()))
      return reportTooIntricate(nest.isolated.getNest().getLoc());
    members.insert_range(nest.members);
  }
  if (members.empty())
    return function.emitError("the search found neither a mapping nor what is "
                              "in the way, which is a bug in Gridloom");
  for (unsigned member : members) {
    NestOp nest = graph.nests[member].op;
    if (!confined.insert(nest).second)
      return emitLimitError(nest.getLoc(),
                            "the arrays of this nest are too large to "
                            "analyse; use smaller ones");
    nest.setNote("its loops and subscripts are too intricate to analyse");
    confined.insert_range(confine(nest));
  }
  return std::optional<Ranking>();
}

/// The candidates depend on the memory, so the next attempt may lack some
/// again. To end that soon, later raises add 2, 4, ... times what is lacking.
Mapper::Attempt Mapper::raiseMemory(const Solution &solution) {
  closest = solution.peak;
  closestFunction = solution.lowered;
  Capacity memory = getMemory(function);
  int64_t need = closest ? closest->size.amount : 0;
  memory.amount += std::max<int64_t>(need - memory.amount, 1) << numRaises++;
  machine.setCapacity(memory);
  return std::optional<Ranking>();
}

static LogicalResult refuseTrees(func::FuncOp function,
                                 ArrayRef<Algorithm> trees) {
  InFlightDiagnostic error =
      emitError(function.getLoc(), "found no way to use ");
  llvm::interleave(
      trees,
      [&](Algorithm tree) {
        error << stringifyAlgorithm(tree)
              << ", which needs the terms spread in order along "
              << getName(getCurve(tree));
      },
      [&] { error << ", with "; });
  return error
         << "; remove any layout that says otherwise, or leave out --algorithm";
}

FailureOr<std::deque<Join>> Mapper::buildJoins(NestGraph &graph) const {
  SetVector<Algorithm, SmallVector<Algorithm>> trees;
  bool isUneven = false;
  bool hasTrees = false;
  for (const DistinctNest &nest : graph.distinct) {
    trees.insert_range(nest.sites->getRequired());
    isUneven |= nest.profile->isUneven();
    hasTrees |= nest.sites->hasTrees();
  }
  FailureOr<SmallVector<Topology>> topologies =
      listTopologies(function, trees.getArrayRef(), hasTrees);
  if (failed(topologies))
    return failure();
  int64_t used = graph.getUsedExtent(getLargestArguments(function));
  if (trees.empty())
    for (const Topology &plain : SmallVector<Topology>(*topologies))
      topologies->append(listCyclicTopologies(function, plain, used, isUneven));
  FailureOr<std::deque<Join>> joins = Join::build(graph, *topologies, options);
  if (succeeded(joins) && joins->empty())
    return refuseTrees(function, trees.getArrayRef());
  return joins;
}

/// Whatever is found for one objective is there for the next. All start alike,
/// and all but the usual one then go on alike, so each only picks.
FailureOr<Solution *> Mapper::searchObjectives(ProgramSearch &search) const {
  Goal usual{Objective::EnergySteps, goal.processors};
  FailureOr<Solution *> winner = search.run(usual);
  if (failed(winner) || !*winner)
    return winner;
  if (failed(search.polish(usual)))
    return failure();
  winner = search.conclude(usual);
  if (failed(winner) || (!options.pareto && goal.objective == usual.objective))
    return winner;

  SetVector<Objective, SmallVector<Objective>> others(llvm::from_range,
                                                      kParetoObjectives);
  others.insert(goal.objective);
  others.remove(usual.objective);
  for (auto step : {&ProgramSearch::run, &ProgramSearch::conclude})
    for (Objective other : others)
      if (failed((search.*step)({other, goal.processors})))
        return failure();
  if (options.pareto && failed(search.analyzeFront()))
    return failure();
  return search.conclude(goal);
}

Mapper::Attempt Mapper::attempt() {
  NestGraph graph(function);
  if (failed(graph.analyze(options)))
    return failure();
  auto unprofiled = llvm::filter_to_vector(
      llvm::seq<unsigned>(graph.distinct.size()),
      [&](unsigned index) { return !graph.distinct[index].profile; });
  if (!unprofiled.empty())
    return confineNests(graph, unprofiled);
  FailureOr<std::deque<Join>> joins = buildJoins(graph);
  if (failed(joins))
    return failure();
  ProgramSearch search(graph, std::move(*joins), options, isOptional);
  FailureOr<Solution *> found = searchObjectives(search);
  if (succeeded(found) && !*found && search.liftLimit())
    found = searchObjectives(search);
  if (failed(found))
    return failure();
  Solution *winner = *found ? *found : search.getClosest();
  if (!*found && isOptional)
    return emitLimitError(function.getLoc(), "no mapping fits the memory");
  if (!winner)
    return confineNests(graph, search.getTooIntricate());
  FailureOr<bool> fits = search.confirmFit(*winner);
  if (failed(fits))
    return failure();
  if (!*fits)
    return raiseMemory(*winner);
  // The memory that a refusal advises is thus one that has been seen to work.
  if (closest)
    return reportOverflow(*closest, asked, getMemory(function),
                          ", or a larger grid");

  Ranking ranking = rankSolutions(search.getSolutions(), *winner, asked, goal,
                                  options.pareto);
  ranking.front().value = goal.getValue(winner->getCost());
  // A hint is not worth a second search of a slow nest.
  ranking.front().isHeldBackBySums = !options.reassociate &&
                                     !graph.hasSlowNest(options.effort) &&
                                     isHeldBackBySums(*winner, goal);
  FailureOr<SmallVector<Fragment, 0>> fragments = winner->apply(function);
  if (failed(fragments))
    return failure();
  for (Operation &op : function.getOps())
    if (isPrimitive(&op) && getAlgorithm(&op))
      emitRemark(op.getLoc(), describePrimitive(&op));
  explain(*winner, *fragments, ranking, goal);
  machine.setCapacity(winner->peak && winner->peak->size.amount > asked.amount
                          ? winner->peak->size
                          : asked);
  return std::optional(std::move(ranking));
}

FailureOr<Ranking> Mapper::run() {
  for (NestOp nest : llvm::to_vector(function.getOps<NestOp>())) {
    if (llvm::any_of(nest.getOps<StmtOp>(), [](StmtOp statement) {
          return !statement.getMapping() && isOpaque(statement);
        })) {
      confined.insert(nest);
      confined.insert_range(confine(nest));
    } else {
      nest.removeNoteAttr();
    }
  }
  splitFeeds(function, options.reassociate);
  while (true) {
    Attempt result = attempt();
    if (failed(result))
      return failure();
    if (std::optional<Ranking> &ranking = *result)
      return std::move(*ranking);
  }
}

/// A copy of `function` with the nests that are not affine as parallel loops.
/// Null if it has none, or its machine cannot run them.
static std::unique_ptr<Draft> withPrams(func::FuncOp function,
                                        bool reassociate) {
  MachineOp machine = getMachine(function);
  if (machine.isSystolic() || machine.getGeometry().size() == 1)
    return nullptr;
  auto draft = std::make_unique<Draft>(function);
  formPrams(draft->function, reassociate);
  if (llvm::range_size(draft->function.getOps<PramOp>()) ==
      llvm::range_size(function.getOps<PramOp>()))
    return nullptr;
  return draft;
}

static FailureOr<Ranking> place(func::FuncOp function,
                                const SearchOptions &options, bool isOptional) {
  if (options.reassociate && getMachine(function).getDescription().lanes > 1)
    function.walk(allowReordering);
  std::unique_ptr<Draft> parallel = withPrams(function, options.reassociate);
  if (!parallel)
    return Mapper(function, options, isOptional).run();

  // Parallel loops go first, and one processor second.
  FailureOr<Ranking> ranking = failure();
  for (func::FuncOp start : {parallel->function, function}) {
    Draft draft(start);
    FailureOr<bool> fits = tryWithinLimits(
        function.getLoc(), "map the loops that are not affine", [&] {
          ranking = Mapper(draft.function, options, isOptional).run();
          return LogicalResult(ranking);
        });
    if (failed(fits))
      return failure();
    if (*fits) {
      getMachine(function).setMemoryAttr(
          getMachine(draft.function).getMemoryAttr());
      function.getBody().takeBody(draft.function.getBody());
      function.setArgAttrsAttr(draft.function.getArgAttrsAttr());
      return ranking;
    }
  }
  // One processor would need far more, so the refusal is that of the loops.
  return Mapper(parallel->function, options, isOptional).run();
}

static FailureOr<Ranking> search(func::FuncOp function,
                                 const SearchOptions &options) {
  if (options.keep != Keep::Nowhere && fusion::inlineProducers(function) &&
      options.onFolded)
    options.onFolded();
  if (!hasStores(function))
    return place(function, options, /*isOptional=*/false);

  auto placeSection = [&](func::FuncOp section, bool isOptional) {
    return place(section, options, isOptional);
  };
  if (failed(tiling::checkResidences(function)))
    return failure();
  FailureOr<Ranking> whole =
      tiling::chooseSections(function, options, placeSection);
  if (failed(whole))
    return failure();
  FailureOr<Ranking> ranking = chooseTilings(function, options);
  return failed(ranking) || whole->empty() ? ranking : whole;
}

FailureOr<Ranking> chooseMapping(func::FuncOp function,
                                 const SearchOptions &options) {
  std::optional<Draft> unmapped;
  if (!options.reassociate && hasUnmappedFloatArithmetic(function))
    unmapped.emplace(function);
  FailureOr<Ranking> ranking = search(function, options);
  if (failed(ranking) || !unmapped || ranking->empty() ||
      !ranking->front().isHeldBackBySums)
    return ranking;

  SearchOptions reassociating = options;
  reassociating.reassociate = true;
  reassociating.pareto = false;
  reassociating.onFolded = nullptr;
  FailureOr<Ranking> other = failure();
  FailureOr<bool> fits =
      tryWithinLimits(function.getLoc(), "map this with --reassociate", [&] {
        ThreadDiagnosticHandler quiet(
            function.getContext(), [](Diagnostic &each) {
              return success(each.getSeverity() != DiagnosticSeverity::Error);
            });
        other = search(unmapped->function, reassociating);
        return LogicalResult(other);
      });
  if (failed(fits))
    return failure();
  if (!*fits || other->empty())
    return ranking;
  Contender &winner = ranking->front();
  if (double gain = winner.value / std::max(other->front().value, 1.0);
      gain >= kTuning.notableGain) {
    winner.reassociationGain = gain;
    emitRemark(function.getLoc(), describeGain(getObjective(function), gain));
  }
  return ranking;
}

} // namespace mlir::grid

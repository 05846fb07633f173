//===- Mapper.cpp - Chooses layouts and mappings --------------------------===//

#include "gridloom/Mapping/Mapper.h"

#include "Describe.h"
#include "Topologies.h"
#include "Variants.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Limits.h"
#include "gridloom/Lowering/Rewrites.h"
#include "gridloom/Lowering/Stages.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace mlir::grid {

namespace {
class Mapper {
public:
  Mapper(func::FuncOp function, SearchOptions options, bool keepsTrial)
      : function(function), options(std::move(options)), keepsTrial(keepsTrial),
        machine(getMachine(function)),
        goal{getObjective(function), machine.getGeometry().size()},
        asked(getMemory(function)),
        limit(machine.getCapacity() ? MemoryLimit::Fixed
                                    : MemoryLimit::Default) {}

  FailureOr<Ranking> run();

private:
  LogicalResult confineNest(NestOp nest);
  FailureOr<std::shared_ptr<Subject>> profileOriginal();
  void addCandidates(Search &search, const std::shared_ptr<Subject> &subject,
                     const TreeSplitter &trees, Goal each) const;
  void addMatmuls(Search &search, const Subject &subject, Goal each) const;
  uint64_t getWork(const Subject &subject) const;
  FailureOr<const Entry *> choose(Search &search,
                                  const std::shared_ptr<Subject> &subject,
                                  SmallVector<const Entry *> &front);
  LogicalResult raiseMemory(Search &search);
  FailureOr<const Entry *> rescue(Search &search);
  void explain(const Entry &winner, const Ranking &ranking) const;
  LogicalResult commit(const Entry &winner);

  func::FuncOp function;
  SearchOptions options;
  bool keepsTrial;
  MachineOp machine;
  Goal goal;
  /// The user's memory, or else the default.
  Capacity asked;
  MemoryLimit limit;
  /// Once nothing has fitted the user's: what came closest in the last search,
  /// and how often the memory has been raised since.
  std::shared_ptr<Trial> closest;
  unsigned numRaises = 0;
  SmallVector<Topology> topologies;
  DenseSet<Operation *> confined;
};
} // namespace

static constexpr StringLiteral kTooIntricate =
    "its loops and subscripts are too intricate to analyse";

/// Confines a nest that has spent its budget.
LogicalResult Mapper::confineNest(NestOp nest) {
  if (!confined.insert(nest).second)
    return emitLimitError(nest.getLoc(),
                          "the arrays of this nest are too large to "
                          "analyse; use smaller ones");
  nest.setNote(kTooIntricate);
  confined.insert_range(confine(nest));
  return success();
}

FailureOr<std::shared_ptr<Subject>> Mapper::profileOriginal() {
  while (true) {
    auto subject = std::make_shared<Subject>(function, confined);
    FailureOr<SmallVector<NestOp>> tooIntricate = profile(*subject);
    if (failed(tooIntricate))
      return failure();
    if (tooIntricate->empty())
      return subject;
    for (NestOp nest : *tooIntricate)
      if (failed(confineNest(nest)))
        return failure();
  }
}

/// Adds the placements of `split`, a rewrite of the candidate `whole`.
static void addSplits(Search &search, const std::shared_ptr<Subject> &split,
                      const Candidate &whole, Goal goal, const char *kind) {
  // Partial results are named by strides, which the samples ignore. A tree
  // moves about as much as the chain that it replaces.
  double mostEnergy = whole.getIdeal().energy * 1.5;
  const Topology &topology = whole.getPlacement().topology;
  for (const Placement &placement : findPlacements(*split, topology, goal))
    search.add(Candidate(split, placement),
               getName(topology) + kind + placement.name, mostEnergy);
}

void Mapper::addCandidates(Search &search,
                           const std::shared_ptr<Subject> &subject,
                           const TreeSplitter &trees, Goal each) const {
  auto add = [&](const Placement &placement) {
    search.add(Candidate(subject, placement),
               getName(placement.topology) + placement.name);
  };
  for (const Topology &topology : topologies) {
    bool addsPlain = !topology.needsTree && trees.getRequired().empty();
    SmallVector<TreeSplitter::Scope> wanted(trees.getScopes());
    if (topology.curve == Curve::Snake)
      wanted.clear();
    if (!addsPlain && wanted.empty())
      continue;
    for (const Placement &placement :
         findPlacements(*subject, topology, each)) {
      if (addsPlain)
        add(placement);
      llvm::erase_if(wanted, [&](TreeSplitter::Scope scope) {
        std::shared_ptr<Subject> split = trees.split(placement, scope);
        if (split)
          addSplits(search, split, Candidate(subject, placement), each,
                    scope == TreeSplitter::Scope::Recurrences
                        ? " with a tree"
                        : " with a broadcast tree");
        return split != nullptr;
      });
    }
    if (addsPlain)
      for (const Topology &cyclic : listCyclicTopologies(*subject, topology))
        llvm::for_each(findPlacements(*subject, cyclic, each), add);
  }
}

/// The named matmuls move more words than a pipeline, in fewer turns.
void Mapper::addMatmuls(Search &search, const Subject &subject,
                        Goal each) const {
  if (each.objective == Objective::Energy ||
      each.objective == Objective::EnergySteps || each.processors == 1 ||
      topologies.front().isSystolic ||
      topologies.front().curve != Curve::None || !options.algorithms.empty())
    return;
  for (Algorithm algorithm : getAlgorithms(Problem::Matmul)) {
    std::shared_ptr<Subject> variant =
        withMatmuls(subject, algorithm, options.reassociate);
    if (!variant)
      return;
    Placement placement =
        findPlacements(*variant, topologies.front(), each).front();
    search.add(Candidate(variant, placement),
               "blocks with " + stringifyAlgorithm(algorithm).str());
  }
}

/// The work that the search may spend, in isl's operations. A small program on
/// a small grid has little to gain, and a long one many nests to lower.
uint64_t Mapper::getWork(const Subject &subject) const {
  constexpr double kWork = 4e6;
  constexpr double kLargeProgram = 1e5;
  constexpr double kLargeGrid = 256;
  constexpr double kFewNests = 8;
  double ops = 0;
  for (const NestProfile &nest : subject.nests)
    for (size_t index = 0; index < nest.getModel().statements.size(); ++index)
      ops += nest.getOps(index);
  if (goal.processors == 1)
    return 0;
  double size = std::max(std::sqrt(ops / kLargeProgram),
                         static_cast<double>(goal.processors) / kLargeGrid);
  return static_cast<uint64_t>(
      options.effort * kWork * std::clamp(size, 0.1, 1.0) *
      std::max(1.0, static_cast<double>(subject.nests.size()) / kFewNests));
}

/// Gives the machine the least memory that a candidate of `search` needs. The
/// candidates depend on the memory, so the next search may lack some again.
/// To end that soon, later raises add 2, 4, ... times what is lacking.
LogicalResult Mapper::raiseMemory(Search &search) {
  FailureOr<std::shared_ptr<Trial>> smallest = search.findSmallest();
  if (failed(smallest))
    return failure();
  Capacity memory = getMemory(function);
  int64_t lack =
      std::max<int64_t>((*smallest)->getPeak().size.amount - memory.amount, 1);
  memory.amount += lack << numRaises++;
  closest = std::move(*smallest);
  machine.setCapacity(memory);
  return success();
}

/// With nothing that fits: a fallback; or null, after raising the memory or
/// confining a nest that cannot even be lowered for one processor.
FailureOr<const Entry *> Mapper::rescue(Search &search) {
  FailureOr<const Entry *> last = search.fallBack();
  if (failed(last) || (*last)->state == Entry::State::Fits)
    return last;
  if ((*last)->state == Entry::State::Overflows) {
    if (limit == MemoryLimit::Default)
      limit = MemoryLimit::Lifted;
    else if (failed(raiseMemory(search)))
      return failure();
    return static_cast<const Entry *>(nullptr);
  }
  for (auto [index, nest] :
       llvm::enumerate(llvm::to_vector(function.getOps<NestOp>()))) {
    if (!(*last)->trial->isTooIntricate(index))
      continue;
    if ((*last)->candidate.getTuning(index).fallback == Fallback::None)
      return reportTooIntricate(nest.getLoc());
    if (failed(confineNest(nest)))
      return failure();
  }
  return static_cast<const Entry *>(nullptr);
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

FailureOr<const Entry *> Mapper::choose(Search &search,
                                        const std::shared_ptr<Subject> &subject,
                                        SmallVector<const Entry *> &front) {
  SmallVector<Objective> objectives = {goal.objective};
  for (Objective other : {Objective::EnergySteps, Objective::Energy,
                          Objective::Depth, Objective::Steps})
    if (options.pareto && other != goal.objective)
      objectives.push_back(other);
  // One processor needs no tree.
  SmallVector<Algorithm> named;
  for (const NamedAlgorithm &each : options.algorithms)
    if (goal.processors > 1)
      named.push_back(each.algorithm);
  TreeSplitter trees(*subject, named, options.reassociate);
  FailureOr<SmallVector<Topology>> listed =
      listTopologies(function, trees.getRequired());
  if (failed(listed))
    return failure();
  topologies = std::move(*listed);
  for (Objective objective : objectives) {
    Goal each{objective, goal.processors};
    addCandidates(search, subject, trees, each);
    if (search.getEntries().empty())
      return refuseTrees(function, trees.getRequired());
    addMatmuls(search, *subject, each);
    FailureOr<const Entry *> best = search.run(each, getWork(*subject));
    if (failed(best))
      return failure();
    if (!*best)
      return rescue(search);
  }
  if (options.pareto) {
    FailureOr<SmallVector<const Entry *>> found = search.findFront();
    if (failed(found))
      return failure();
    front = std::move(*found);
  }
  return search.getBest(goal);
}

/// Gives the warning and the note of a nest that runs on one processor. False
/// for any other nest.
static bool warnOfFallback(NestOp nest, const Trial &trial, size_t index) {
  Fallback fallback = trial.getCandidate().getTuning(index).fallback;
  Location location = nest.getLoc();
  StringRef reason = kTooIntricate;
  if (fallback == Fallback::Confined) {
    auto whole = nest.getOps<StmtOp>();
    if (whole.empty() || !isOpaque(*whole.begin()))
      return false;
    location = (*whole.begin()).getLoc();
    reason = nest.getNote().value_or("it is not affine");
  }
  if (fallback == Fallback::None)
    return false;
  nest.setNote(("this nest runs on one processor, because " + reason).str());
  emitWarning(location, nest.getNoteAttr().getValue())
      << "; that processor does all of its work, and needs "
      << trial.getNeed(index).describe() << " of memory";
  return true;
}

/// Gives each nest its note and its remark. The heaviest also tells of the
/// search.
void Mapper::explain(const Entry &winner, const Ranking &ranking) const {
  constexpr size_t kRunnersUp = 3;
  size_t heaviest = winner.candidate.getHeaviestNest();
  func::FuncOp mapped = winner.candidate.getSubject().function;
  for (Operation &op : mapped.getOps())
    if (isPrimitive(&op) && getAlgorithm(&op))
      emitRemark(op.getLoc(), describePrimitive(&op));
  for (auto [index, nest] : llvm::enumerate(mapped.getOps<NestOp>())) {
    if (warnOfFallback(nest, *winner.trial, index))
      continue;
    // A nest that a rewrite made says what it is for.
    std::string note = nest.getNote() ? nest.getNoteAttr().str()
                                      : describeNest(*winner.trial, index);
    bool tellsOfSearch = index == heaviest && ranking.size() > 1;
    if (tellsOfSearch)
      note += llvm::formatv("; the best of {0} candidates by {1}",
                            ranking.size(), goal.getName());
    nest.setNote(note);
    InFlightDiagnostic remark = emitRemark(nest.getLoc(), note);
    if (!tellsOfSearch)
      continue;
    for (const Contender &other :
         ArrayRef(ranking).drop_front().take_front(kRunnersUp))
      remark.attachNote() << "runner-up: " << describe(other) << ": "
                          << other.verdict;
    for (const Contender &each : ranking)
      if (each.isOnFront)
        remark.attachNote() << "unbeaten: " << describe(each);
  }
}

static void takeOver(func::FuncOp function, func::FuncOp copy) {
  function.getBody().takeBody(copy.getBody());
  function.setArgAttrsAttr(copy.getArgAttrsAttr());
}

LogicalResult Mapper::commit(const Entry &winner) {
  func::FuncOp mapped = winner.candidate.getSubject().function;
  winner.candidate.apply(mapped);
  Capacity need = winner.trial->getPeak().size;
  machine.setCapacity(need.amount > asked.amount ? need : asked);
  if (func::FuncOp trial = keepsTrial ? winner.trial->getFunction() : nullptr) {
    for (auto [index, nest, lowered] :
         llvm::enumerate(mapped.getOps<NestOp>(), trial.getOps<NestOp>())) {
      // The passes that would judge the mapping are skipped.
      WorkBudget budget(getWorkLimit(nest));
      FailureOr<Model> model = winner.candidate.getModel(index, nest);
      if (failed(model) || failed(checkMapping(*model)) ||
          WorkBudget::isSpent())
        return WorkBudget::isSpent() ? reportTooIntricate(nest.getLoc())
                                     : failure();
      lowered.setNoteAttr(nest.getNoteAttr());
    }
    mapped = trial;
  }
  if (mapped != function)
    takeOver(function, mapped);
  return success();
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

  // Each repeat follows a raise of the memory, or the confinement of a nest.
  while (true) {
    FailureOr<std::shared_ptr<Subject>> subject = profileOriginal();
    if (failed(subject))
      return failure();
    Search search(getMemory(function), limit, options.onTrial);
    SmallVector<const Entry *> front;
    FailureOr<const Entry *> winner = choose(search, *subject, front);
    if (failed(winner))
      return failure();
    if (!*winner)
      continue;
    // The memory that a refusal advises is thus one that has been seen to work.
    if (closest)
      return reportOverflow(closest->getPeak(), asked, getMemory(function),
                            ", or a larger grid");
    Ranking ranking = rankEntries(search, **winner, front, goal);
    explain(**winner, ranking);
    if (failed(commit(**winner)))
      return failure();
    return ranking;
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

FailureOr<Ranking> chooseMapping(func::FuncOp function,
                                 const SearchOptions &options,
                                 bool keepsTrial) {
  std::unique_ptr<Draft> parallel = withPrams(function, options.reassociate);
  if (!parallel)
    return Mapper(function, options, keepsTrial).run();

  // Parallel loops go first, and one processor second.
  FailureOr<Ranking> ranking = failure();
  for (func::FuncOp start : {parallel->function, function}) {
    Draft draft(start);
    FailureOr<bool> fits = tryWithinLimits(
        function.getLoc(), "map the loops that are not affine", [&] {
          ranking = Mapper(draft.function, options, keepsTrial).run();
          return LogicalResult(ranking);
        });
    if (failed(fits))
      return failure();
    if (*fits) {
      getMachine(function).setMemoryAttr(
          getMachine(draft.function).getMemoryAttr());
      takeOver(function, draft.function);
      return ranking;
    }
  }
  // One processor would need far more, so the refusal is that of the loops.
  return Mapper(parallel->function, options, keepsTrial).run();
}

} // namespace mlir::grid

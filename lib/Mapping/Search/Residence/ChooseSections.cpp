//===- ChooseSections.cpp - What runs on the processors, behind stores ----===//

#include "../../Model/Costing.h"
#include "../../Space/Sections.h"
#include "../../Space/Sequence.h"
#include "../../Tuning.h"
#include "../Ranking.h"
#include "Residence.h"

#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Fusion/BoxNest.h"
#include "gridloom/Stages/Advance.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid::tiling {

namespace {
/// Keeps back the remarks and warnings of a search whose result may be dropped.
class HeldDiagnostics {
public:
  explicit HeldDiagnostics(MLIRContext *context)
      : handler(std::in_place, context, [this](Diagnostic &each) {
          if (each.getSeverity() == DiagnosticSeverity::Error)
            return failure();
          held.push_back(std::move(each));
          return success();
        }) {}

  void release(MLIRContext *context) {
    handler.reset();
    for (Diagnostic &each : held)
      context->getDiagEngine().emit(std::move(each));
  }

private:
  std::vector<Diagnostic> held;
  std::optional<ThreadDiagnosticHandler> handler;
};

/// A section in tiles from the stores, or between copies to the processors.
struct Rival {
  bool isPossible = false;
  std::optional<Figures> figures;
};

class SectionChooser {
public:
  SectionChooser(func::FuncOp function, const SearchOptions &options,
                 PlaceFunction place)
      : function(function), options(options), place(place),
        goal{getObjective(function),
             getMachine(function).getGeometry().size()} {}

  FailureOr<Ranking> run();

private:
  bool fits(ArrayRef<Operation *> section) const;
  /// The outline of `section`, on the machine without its stores.
  Draft getPlain(ArrayRef<Operation *> section) const;
  void adopt(ArrayRef<Operation *> section, func::FuncOp mapped) const;
  FailureOr<Rival> assess(ArrayRef<Operation *> section, func::FuncOp mapped,
                          int64_t visits) const;
  /// The ranking is empty if the section stays as it is.
  FailureOr<Ranking> attempt(ArrayRef<Operation *> section, bool isOptional);

  func::FuncOp function;
  const SearchOptions &options;
  PlaceFunction place;
  Goal goal;
};
} // namespace

/// Whether `op` must run on the processors, and has yet to be moved there.
static bool isForced(Operation *op) {
  SmallVector<Value> arrays = getPrimitiveArrays(op);
  if (!isPrimitive(op) &&
      (!isa<NestOp>(op) || llvm::none_of(arrays, getLayout)))
    return false;
  return op->walk([](StmtOp statement) {
             return statement.getMapping() ? WalkResult::advance()
                                           : WalkResult::interrupt();
           }).wasInterrupted() ||
         llvm::any_of(arrays, [](Value array) {
           return !getLayout(array) || !isTemporary(array) ||
                  llvm::any_of(array.getUsers(), [](Operation *user) {
                    return !isa<memref::CopyOp>(user) &&
                           !llvm::all_of(
                               getPrimitiveArrays(fusion::getTop(user)),
                               getLayout);
                  });
         });
}

/// Whether nothing has said that `op` is to use the stores.
static bool isOpen(Operation *op) {
  auto usesStores = [](StmtOp statement) {
    MappingAttr mapping = statement.getMappingAttr();
    bool isSaid = (mapping && mapping.hasLevels()) || statement.getTiling() ||
                  !statement->getDiscardableAttrDictionary().empty();
    return isSaid ? WalkResult::interrupt() : WalkResult::advance();
  };
  return (isa<NestOp>(op) || isPrimitive(op)) &&
         llvm::none_of(getPrimitiveArrays(op), getResidence) &&
         !op->walk(usesStores).wasInterrupted();
}

/// The runs of ops that must be on the processors. An array with a layout stays
/// there from its first use to its last.
static SmallVector<Section> findForced(func::FuncOp function) {
  SmallVector<Section> sections;
  Operation *end = nullptr;
  bool isAdjacent = false;
  for (Operation *op : getWholeSection(function)) {
    bool isWithin = end && !end->isBeforeInBlock(op);
    bool wasAdjacent = std::exchange(isAdjacent, isWithin || isForced(op));
    if (!isAdjacent)
      continue;
    (wasAdjacent ? sections.back() : sections.emplace_back()).push_back(op);
    for (Value array : getPrimitiveArrays(op))
      for (Operation *top : llvm::map_range(array.getUsers(), fusion::getTop))
        if (getLayout(array) && !isa<memref::CopyOp>(top) &&
            (!end || end->isBeforeInBlock(top)))
          end = top;
  }
  return sections;
}

/// Whether a nest would return to the stores between its iterations, or run on
/// one processor.
static bool carries(Operation *op) {
  auto nest = dyn_cast<NestOp>(op);
  if (!nest || fusion::BoxNest::get(op) || isOnProcessors(nest))
    return false;
  FailureOr<std::vector<Task>> tasks;
  ThreadDiagnosticHandler quiet(op->getContext(),
                                [](Diagnostic &) { return success(); });
  return failed(tasks = findTasks(nest)) ||
         llvm::any_of(getKernels(*tasks), [](const Kernel *kernel) {
           return kernel->hasSequentialLoop() || isOpaque(kernel->op);
         });
}

/// Tiles move each word of one statement once at best, which copies do too.
static bool mayGain(func::FuncOp function, ArrayRef<Operation *> whole) {
  int64_t numStatements = 0;
  function.walk([&](StmtOp statement) {
    numStatements += statement.getOps<affine::AffineLoadOp>().empty() ? 0 : 1;
  });
  return numStatements > 1 || llvm::any_of(whole, carries);
}

bool SectionChooser::fits(ArrayRef<Operation *> section) const {
  Capacity memory = getMemory(function);
  DenseMap<Operation *, int64_t> changes;
  DenseSet<Value> seen;
  int64_t live = 0;
  for (Operation *op : section) {
    for (Value array : getPrimitiveArrays(op)) {
      if (!seen.insert(array).second)
        continue;
      int64_t size = memory.measure(getFootprint(array));
      (isTemporary(array) ? changes[op] : live) += size;
      if (isTemporary(array))
        changes[getLifetime(array).second->getNextNode()] -= size;
    }
  }
  double room = static_cast<double>(memory.amount) *
                static_cast<double>(goal.processors) * kTuning.placedShare;
  return llvm::all_of(
      llvm::make_range(section.front()->getIterator(),
                       std::next(section.back()->getIterator())),
      [&](Operation &op) {
        return static_cast<double>(live += changes.lookup(&op)) <= room;
      });
}

Draft SectionChooser::getPlain(ArrayRef<Operation *> section) const {
  Draft draft = outline(section);
  Description machine = getMachine(function).getDescription();
  machine.stores.clear();
  machine.memories.clear();
  getMachine(draft.function).setDescription(machine);
  // The copies need room for a word on its way.
  Builder builder(function->getContext());
  std::ignore = draft.function.insertArgument(
      draft.function.getNumArguments(),
      MemRefType::get({}, builder.getI64Type()), nullptr,
      getArrayLoc("inbox", "inbox", function->getLoc()));
  return draft;
}

/// The default memory grows as far as the section needs.
void SectionChooser::adopt(ArrayRef<Operation *> section,
                           func::FuncOp mapped) const {
  MachineOp machine = getMachine(section.front());
  if (!machine.getCapacity())
    machine.setCapacity(getMemory(mapped));
  install(section, mapped);
}

/// Tiles `section`, or if there is a `mapped` outline puts that in its place.
FailureOr<Rival> SectionChooser::assess(ArrayRef<Operation *> section,
                                        func::FuncOp mapped,
                                        int64_t visits) const {
  Draft draft = outline(section);
  if (mapped)
    adopt(getWholeSection(draft.function), Draft(mapped).function);
  HeldDiagnostics dropped(function->getContext());
  FailureOr<bool> isPossible =
      tryWithinLimits(function->getLoc(), "tile this", [&] {
        return LogicalResult(chooseTilings(
            draft.function, {.reassociate = options.reassociate,
                             .effort = options.effort * kTuning.rivalEffort}));
      });
  if (failed(isPossible))
    return failure();
  if (!*isPossible)
    return Rival();
  Rival rival;
  FailureOr<std::optional<Figures>> figures = costCandidate(
      draft.function,
      [&](func::FuncOp copy) {
        rival.isPossible = succeeded(advance(copy, Stage::Messages));
        return success(rival.isPossible);
      },
      visits);
  if (failed(figures))
    return failure();
  rival.figures = *figures;
  return rival;
}

FailureOr<Ranking> SectionChooser::attempt(ArrayRef<Operation *> section,
                                           bool isOptional) {
  HeldDiagnostics said(function.getContext());
  Draft plain = getPlain(section);
  FailureOr<Ranking> found;
  FailureOr<bool> isMapped =
      tryWithinLimits(function.getLoc(), "keep this on the processors", [&] {
        return LogicalResult(found = place(plain.function, true));
      });
  if (failed(isMapped))
    return failure();
  if (!*isMapped)
    return Ranking();
  FailureOr<Rival> tiled =
      isOptional ? assess(section, nullptr, kTuning.visits) : Rival();
  if (failed(tiled))
    return failure();
  const std::optional<Figures> &other = tiled->figures;
  FailureOr<Rival> placed = assess(
      section, plain.function, other ? kTuning.rivalVisits : kTuning.visits);
  if (failed(placed))
    return failure();
  const std::optional<Figures> &own = placed->figures;
  // An exact figure wins against none.
  if (!placed->isPossible ||
      (other &&
       (!own || !goal.prefers(Metrics::get(*own), Metrics::get(*other)))))
    return Ranking();

  Contender winner = found->empty() ? Contender() : found->front();
  winner.name = "on the processors";
  winner.figures = own;
  if (own)
    winner.value = goal.getValue(Metrics::get(*own));
  Ranking ranking = {winner};
  if (other)
    ranking.push_back({"in tiles from the stores", other,
                       describeLoss(goal, goal.getValue(Metrics::get(*other)),
                                    winner.value, /*isExact=*/true)});
  markFront(ranking, [](size_t) { return true; });
  said.release(function.getContext());
  adopt(section, plain.function);
  return ranking;
}

FailureOr<Ranking> SectionChooser::run() {
  for (BlockArgument argument : function.getArguments())
    if (argument.use_empty())
      setLayout(argument, nullptr);
  Section whole = getWholeSection(function);
  bool isFree = options.keep == Keep::Anywhere;
  // The trees of a named algorithm are found by the search on the processors.
  bool hasTrees = llvm::any_of(options.algorithms, [](NamedAlgorithm named) {
    return llvm::is_contained({grid::Problem::Tree, grid::Problem::Scan},
                              getProblem(named.algorithm));
  });
  bool isAnyForced = llvm::any_of(whole, isForced);
  bool isTried = isFree && !hasTrees && !whole.empty() &&
                 llvm::all_of(whole, isOpen) && fits(whole) &&
                 (isAnyForced || mayGain(function, whole));
  if (isTried) {
    FailureOr<Ranking> ranking = attempt(whole, !isAnyForced);
    if (failed(ranking) || !ranking->empty())
      return ranking;
  }
  for (const Section &section :
       hasTrees ? SmallVector<Section>{whole} : findForced(function)) {
    if (const auto *other = llvm::find_if_not(section, isOpen);
        other != section.end())
      return emitError((*other)->getLoc(),
                       "this must run on the processors, because of a layout "
                       "or an algorithm, but it has a tiling, a group or an "
                       "array with a residence; remove one of the two");
    Draft plain = getPlain(section);
    if (failed(place(plain.function, /*isOptional=*/false)))
      return failure();
    adopt(section, plain.function);
  }
  if (!isFree || (isTried && whole.size() == 1))
    return Ranking();
  for (Operation *op : getWholeSection(function))
    if (isOpen(op) && fits(op) && carries(op) &&
        failed(attempt(op, /*isOptional=*/true)))
      return failure();
  return Ranking();
}

FailureOr<Ranking> chooseSections(func::FuncOp function,
                                  const SearchOptions &options,
                                  PlaceFunction place) {
  return SectionChooser(function, options, place).run();
}

} // namespace mlir::grid::tiling

//===- Mapper.cpp - Chooses layouts and mappings --------------------------===//

#include "gridloom/Mapping/Mapper.h"

#include "Candidate.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Rewrites.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

namespace {
/// A candidate, with what sets it apart from the others.
struct Entry {
  std::string name;
  /// The rewritten function that it maps, unless that is the original.
  std::unique_ptr<Draft> draft;
  Candidate candidate;
  /// Whether it has no schedule left that fits.
  bool isOut = false;
};

class Mapper {
public:
  Mapper(func::FuncOp function, bool reassociate, bool keepsTrial)
      : function(function), reassociate(reassociate), keepsTrial(keepsTrial),
        machine(getMachine(function)), isElastic(!machine.getMemoryAttr()) {}

  LogicalResult run();

private:
  FailureOr<SmallVector<Curve>> getCurves() const;
  void confineNest(NestOp nest);
  FailureOr<std::shared_ptr<Program>> profile(func::FuncOp target);
  LogicalResult addEntries(const std::shared_ptr<Program> &program, Curve curve,
                           bool mustUse);
  FailureOr<Entry *> choose();
  std::string explain(const Entry &winner) const;
  void commit(Entry &winner);

  func::FuncOp function;
  bool reassociate;
  bool keepsTrial;
  MachineOp machine;
  /// Whether the memory is the default, which a fallback may raise.
  bool isElastic;
  /// The nests that run unanalysed, and those that copy their arrays.
  DenseSet<Operation *> confined;
  std::vector<Entry> entries;
};
} // namespace

static constexpr StringLiteral kTooIntricate =
    "its loops and subscripts are too intricate to analyse";

/// The curves to try. Whatever the user has pinned leaves only its own.
FailureOr<SmallVector<Curve>> Mapper::getCurves() const {
  std::optional<std::pair<Curve, Location>> pinned;
  auto pin = [&](Curve curve, Location location) -> LogicalResult {
    if (pinned && pinned->first != curve)
      return emitError(location, "the layouts and mappings of a function must "
                                 "all use (row, col), or all one curve")
          .attachNote(pinned->second)
          .append("this one differs");
    pinned = {curve, location};
    return success();
  };
  for (Value array : getArrays(function))
    if (LayoutAttr layout = getLayout(array))
      if (failed(pin(layout.getCurve(), array.getLoc())) ||
          failed(checkLayout(array, getMachine(function).getGeometry())))
        return failure();
  for (NestOp nest : func::FuncOp(function).getOps<NestOp>()) {
    std::optional<bool> isMapped;
    WalkResult result = nest.walk([&](StmtOp statement) -> WalkResult {
      MappingAttr mapping = statement.getMappingAttr();
      if (isMapped && *isMapped != !!mapping)
        return emitError(statement.getLoc(),
                         "expected a mapping on all "
                         "statements of a nest, or on none");
      isMapped = !!mapping;
      return mapping ? pin(mapping.getCurve(), statement.getLoc()) : success();
    });
    if (result.wasInterrupted())
      return failure();
  }
  if (pinned)
    return SmallVector<Curve>{pinned->first};
  SmallVector<Curve> curves = {Curve::None, Curve::Snake, Curve::ZOrder};
  llvm::erase_if(curves, [&](Curve curve) {
    return !canSpan(function, {getMachine(function).getGeometry(), curve});
  });
  return curves;
}

void Mapper::confineNest(NestOp nest) {
  confined.insert(nest);
  confined.insert_range(confine(nest));
}

/// Null if it had to confine a nest first, which only the original allows.
FailureOr<std::shared_ptr<Program>> Mapper::profile(func::FuncOp target) {
  auto program = std::make_shared<Program>(target);
  SmallVector<NestOp> tooIntricate;
  for (NestOp nest : target.getOps<NestOp>()) {
    WorkBudget budget(getWorkLimit(nest) / 4);
    FailureOr<Model> model = Model::get(nest);
    if (failed(model))
      return failure();
    program->nests.emplace_back(std::move(*model));
    if (WorkBudget::isSpent())
      tooIntricate.push_back(nest);
  }
  if (tooIntricate.empty())
    return program;
  if (target != function)
    return std::shared_ptr<Program>();
  for (NestOp nest : tooIntricate) {
    if (confined.contains(nest))
      return emitError(nest.getLoc(), "the arrays of this nest are too large "
                                      "to analyse; use smaller ones");
    nest.setNote(kTooIntricate);
    confineNest(nest);
  }
  return std::shared_ptr<Program>();
}

static std::string getName(Curve curve) {
  if (curve == Curve::None)
    return "blocks";
  return curve == Curve::Snake ? "strips along the snake"
                               : "strips along Z-order";
}

/// Adds the best placement on `curve`, and the same with its recurrences split.
/// Z-order is only worth its longer hops for the sake of a tree.
LogicalResult Mapper::addEntries(const std::shared_ptr<Program> &program,
                                 Curve curve, bool mustUse) {
  SmallVector<size_t> recurrent;
  for (auto [index, nest] : llvm::enumerate(program->nests)) {
    const Model &model = nest.getModel();
    if (curve != Curve::Snake && !findRecurrences(model, reassociate).empty() &&
        !model.statements.front().getMapping())
      recurrent.push_back(index);
  }
  bool addsPlain = curve != Curve::ZOrder || mustUse;
  if (!addsPlain && recurrent.empty())
    return success();
  Topology topology{machine.getGeometry(), curve};
  Placement placement = choosePlacement(*program, topology);
  if (addsPlain)
    entries.push_back(
        {getName(curve), nullptr, Candidate(program, placement, confined)});
  if (recurrent.empty())
    return success();

  auto draft = std::make_unique<Draft>(function);
  for (auto [original, array] :
       llvm::zip_equal(getArrays(function), getArrays(draft->function)))
    setLayout(array, LayoutAttr::get(function.getContext(), curve,
                                     placement.layouts.at(original)));
  SmallVector<NestOp> nests = llvm::to_vector(draft->function.getOps<NestOp>());
  DenseSet<Operation *> confinedCopies;
  for (auto [original, copy] :
       llvm::zip_equal(function.getOps<NestOp>(), nests))
    if (confined.contains(original))
      confinedCopies.insert(copy);
  bool hasTree = false;
  for (size_t index : recurrent) {
    FailureOr<Model> model = Model::get(nests[index]);
    for (const Recurrence &recurrence : findRecurrences(*model, reassociate))
      hasTree |= splitRecurrence(
                     *model, recurrence, curve,
                     placement.places[index][recurrence.statement]) != nullptr;
  }
  FailureOr<std::shared_ptr<Program>> split =
      hasTree ? profile(draft->function) : std::shared_ptr<Program>();
  if (succeeded(split) && *split)
    entries.push_back({getName(curve) + " with a quadrant tree",
                       std::move(draft),
                       Candidate(*split, choosePlacement(**split, topology),
                                 confinedCopies)});
  return split;
}

/// The cheapest entry that fits, or null after confining a nest that none can
/// lower.
FailureOr<Entry *> Mapper::choose() {
  using Fit = Candidate::Fit;
  auto isCheaper = [](Entry *a, Entry *b) {
    return a->candidate.getCost() < b->candidate.getCost();
  };
  SmallVector<Entry *> open =
      llvm::to_vector(llvm::make_pointer_range(entries));
  SmallVector<Entry *> plain =
      llvm::filter_to_vector(open, [](Entry *each) { return !each->draft; });
  Entry *entry = *llvm::min_element(plain, isCheaper);
  while (!open.empty()) {
    auto *cheapest = llvm::min_element(open, isCheaper);
    Candidate &candidate = (*cheapest)->candidate;
    FailureOr<Fit> fit = candidate.fit(/*mayFallBack=*/false, isElastic);
    if (failed(fit))
      return failure();
    if (*fit == Fit::Yes)
      return *cheapest;
    (*cheapest)->isOut = *fit == Fit::Never;
    if (*fit == Fit::Never)
      open.erase(cheapest);
  }

  Candidate &candidate = entry->candidate;
  FailureOr<Fit> fit = Fit::NotYet;
  while (fit == Fit::NotYet)
    fit = candidate.fit(/*mayFallBack=*/true, isElastic);
  if (failed(fit))
    return failure();
  if (*fit == Fit::Yes)
    return entry;
  bool retries = false;
  for (auto [index, nest] :
       llvm::enumerate(llvm::to_vector(function.getOps<NestOp>()))) {
    if (candidate.isHopeless(index) && !confined.contains(nest)) {
      nest.setNote(kTooIntricate);
      confineNest(nest);
      retries = true;
    }
  }
  if (retries)
    return static_cast<Entry *>(nullptr);

  // What is left to blame is a mapping of the user's, and the passes say so.
  const MemoryNeed *least = &candidate.getPeak();
  if (least->words <= getMemory(function))
    return entry;
  for (const Entry &each : entries)
    if (const auto &peak = each.candidate.getLeastPeak())
      least = peak->words < least->words ? &*peak : least;
  return reportOverflow(*least, getMemory(function), ", or a larger grid");
}

/// How the other entries compare with `winner`.
std::string Mapper::explain(const Entry &winner) const {
  std::string why;
  for (const Entry &entry : entries) {
    if (&entry == &winner)
      continue;
    why += why.empty() ? "; " + winner.name + " beat " : " and ";
    why += entry.name;
    why += entry.isOut
               ? std::string(" (which does not fit)")
               : llvm::formatv(" ({0:f1} times the estimated energy x steps)",
                               entry.candidate.getCost() /
                                   winner.candidate.getCost())
                     .str();
  }
  return why;
}

/// Gives the warning and the note of a nest that runs on one processor. False
/// for any other nest.
static bool warnOfFallback(NestOp nest, const Candidate &candidate,
                           size_t index) {
  Fallback fallback = candidate.getFallback(index);
  Location location = nest.getLoc();
  StringRef reason = kTooIntricate;
  if (fallback == Fallback::TooLarge)
    reason = "no mapping that spreads it fits the default memory";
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
      << candidate.getWords(index) << " words of memory";
  return true;
}

void Mapper::commit(Entry &winner) {
  const Candidate &candidate = winner.candidate;
  func::FuncOp mapped = candidate.getProgram().function;
  size_t heaviest = candidate.getHeaviestNest();
  for (auto [index, nest] : llvm::enumerate(mapped.getOps<NestOp>())) {
    if (warnOfFallback(nest, candidate, index))
      continue;
    // A nest that a rewrite made says what it is for.
    std::string note =
        nest.getNote() ? nest.getNoteAttr().str() : candidate.describe(index);
    if (index == heaviest)
      note += explain(winner);
    emitRemark(nest.getLoc(), note);
    nest.setNote(note);
  }
  candidate.apply(mapped);
  machine.setMemory(std::max(getMemory(function), candidate.getPeak().words));
  if (func::FuncOp trial = keepsTrial ? candidate.getTrial() : nullptr) {
    for (auto [nest, lowered] :
         llvm::zip_equal(mapped.getOps<NestOp>(), trial.getOps<NestOp>()))
      lowered.setNoteAttr(nest.getNoteAttr());
    mapped = trial;
  }
  if (mapped != function) {
    function.getBody().takeBody(mapped.getBody());
    function.setArgAttrsAttr(mapped.getArgAttrsAttr());
  }
}

LogicalResult Mapper::run() {
  FailureOr<SmallVector<Curve>> curves = getCurves();
  if (failed(curves))
    return failure();
  for (NestOp nest : llvm::to_vector(function.getOps<NestOp>())) {
    if (llvm::any_of(nest.getOps<StmtOp>(), [](StmtOp statement) {
          return !statement.getMapping() && isOpaque(statement);
        }))
      confineNest(nest);
    else
      nest.removeNoteAttr();
  }
  splitFeeds(function, reassociate);

  // Each repeat follows the confinement of a further nest.
  while (true) {
    entries.clear();
    FailureOr<std::shared_ptr<Program>> program = profile(function);
    if (failed(program))
      return failure();
    if (!*program)
      continue;
    for (Curve curve : *curves)
      if (failed(addEntries(*program, curve, curves->size() == 1)))
        return failure();
    FailureOr<Entry *> winner = choose();
    if (failed(winner))
      return failure();
    if (*winner) {
      commit(**winner);
      return success();
    }
  }
}

FailureOr<Ranking> chooseMapping(func::FuncOp function,
                                 const SearchOptions &options,
                                 bool keepsTrial) {
  if (failed(Mapper(function, options.reassociate, keepsTrial).run()))
    return failure();
  return Ranking();
}

} // namespace mlir::grid

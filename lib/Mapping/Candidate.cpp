//===- Candidate.cpp - One way to map a whole function --------------------===//

#include "Candidate.h"
#include "Describe.h"
#include "Layouts.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::grid {

Draft::Draft(func::FuncOp original)
    : module(ModuleOp::create(original.getLoc())), function(original.clone()) {
  module->push_back(getMachine(original).clone());
  module->push_back(function);
}

namespace {
/// What a nest gives up for memory.
struct Frugality {
  /// The share of the usual words that a step may receive.
  double staging;
  /// How long a processor keeps what it has received.
  enum : uint8_t { Nest, NestButNotResults, OuterIteration, Step } keeps;
  bool serialize;
  bool fuse;
  /// What that is guessed to cost, beyond the steps that the schedule counts.
  double penalty;
};
} // namespace

static constexpr std::array<Frugality, 5> kFrugalities = {
    {{1, Frugality::Nest, false, false, 1},
     {0.25, Frugality::NestButNotResults, false, false, 1.1},
     {0, Frugality::OuterIteration, false, false, 1.5},
     {0.5, Frugality::Step, true, false, 3},
     {0, Frugality::Step, true, true, 4}}};

/// Whether the user has mapped the nest.
static bool isPinned(const Model &model) {
  return !model.statements.empty() && model.statements.front().getMapping();
}

Candidate::Candidate(std::shared_ptr<const Program> program,
                     Placement placement, const DenseSet<Operation *> &confined)
    : program(std::move(program)), placement(std::move(placement)),
      nests(this->placement.places.size()) {
  for (Value array : getArrays(this->program->function)) {
    auto type = cast<MemRefType>(array.getType());
    homeWords += static_cast<double>(type.getNumElements()) /
                 getSpan(type, this->placement.layouts.at(array));
  }
  for (auto [index, profile] : llvm::enumerate(this->program->nests)) {
    if (confined.contains(profile.getModel().nest))
      nests[index].fallback = Fallback::Confined;
    schedule(index);
  }
}

double Candidate::getCost() const {
  auto energy = static_cast<double>(placement.topology.grid.size());
  double steps = 0;
  for (const Nest &nest : nests) {
    energy += nest.estimate.energy * kFrugalities[nest.frugality].penalty;
    steps += nest.schedule.steps;
  }
  // A quadrant tree takes about two hops for each word, and six steps a level.
  for (Operation &op : func::FuncOp(program->function).getOps()) {
    if (!isa<ReduceOp, ScanOp>(op))
      continue;
    auto words = static_cast<double>(
        cast<MemRefType>(op.getOperand(0).getType()).getNumElements());
    double sweeps = isa<ScanOp>(op) ? 2 : 1;
    energy += sweeps * 2 * words;
    steps += sweeps * 3 * std::log2(words);
  }
  return energy * steps;
}

static std::optional<uint64_t> getRefetch(const Frugality &frugality,
                                          ArrayRef<MappingAttr> mappings) {
  if (frugality.keeps == Frugality::Nest)
    return std::nullopt;
  if (frugality.keeps == Frugality::NestButNotResults)
    return 0;
  uint64_t length = 0;
  uint64_t outerLoop = ~uint64_t{0};
  for (MappingAttr mapping : mappings) {
    ArrayRef<AffineExpr> time = mapping.getTime().getResults();
    length = std::max<uint64_t>(length, time.size());
    const auto *loop =
        llvm::find_if_not(time, llvm::IsaPred<AffineConstantExpr>);
    if (loop != time.end())
      outerLoop = std::min<uint64_t>(outerLoop, loop - time.begin() + 1);
  }
  return frugality.keeps == Frugality::Step ? length
                                            : std::min(length, outerLoop);
}

void Candidate::schedule(size_t index) {
  const NestProfile &profile = program->nests[index];
  const Model &model = profile.getModel();
  Nest &nest = nests[index];
  MLIRContext *context = model.nest->getContext();
  Curve curve = placement.topology.curve;
  // The copies around a confined nest have no dependences, and stay spread.
  if (nest.fallback != Fallback::None && nest.fallback != Fallback::Confined)
    for (AffineMap &place : placement.places[index])
      place = getOrigin(context, place.getNumDims(), curve);
  ArrayRef<AffineMap> places = placement.places[index];

  WorkBudget budget(getWorkLimit(model.nest) / 2);
  nest.estimate = profile.estimate(placement.topology, placement.layouts,
                                   places, /*isCareful=*/true);
  nest.refetch = NestOp(model.nest).getRefetch();
  nest.schedule = {{}, nest.estimate.steps};
  if (isPinned(model) || nest.fallback != Fallback::None) {
    for (auto [statement, place] : llvm::zip_equal(model.statements, places)) {
      auto atOnce =
          AffineMap::get(place.getNumDims(), place.getNumResults(), context);
      nest.schedule.mappings.push_back(
          isPinned(model)
              ? statement.getMapping()
              : MappingAttr::get(context, curve, place, atOnce, {}));
    }
    return;
  }

  auto memory = static_cast<double>(getMemory(program->function));
  double staging =
      std::min((memory - homeWords) / 2, std::max(16.0, homeWords / 4));
  const Frugality &frugality = kFrugalities[nest.frugality];
  staging *= frugality.staging;
  // Steps of a word or two would make a program too long to run.
  if (frugality.serialize)
    staging = std::max(staging, 32.0);
  nest.schedule = chooseSchedule(
      profile, placement.topology, places, nest.estimate,
      {staging, frugality.fuse, !nest.isPlain, frugality.serialize});
  if (!nest.refetch)
    nest.refetch = getRefetch(frugality, nest.schedule.mappings);
  if (WorkBudget::isSpent()) {
    nest.fallback = Fallback::TooIntricate;
    schedule(index);
  }
}

/// Moves a nest to its next schedule that differs. False if there is none.
bool Candidate::economize(size_t index, bool isTooIntricate, bool mayFallBack) {
  Nest &nest = nests[index];
  if (isPinned(program->nests[index].getModel()))
    return false;
  SmallVector<MappingAttr> mappings = nest.schedule.mappings;
  std::optional<uint64_t> refetch = nest.refetch;
  while (nest.fallback == Fallback::None) {
    if (isTooIntricate && !nest.isPlain)
      nest.isPlain = true;
    else if (!isTooIntricate && nest.frugality + 1 < kFrugalities.size())
      ++nest.frugality;
    else if (mayFallBack)
      nest.fallback =
          isTooIntricate ? Fallback::TooIntricate : Fallback::TooLarge;
    else
      return false;
    schedule(index);
    if (nest.schedule.mappings != mappings || nest.refetch != refetch ||
        nest.fallback != Fallback::None)
      return true;
  }
  nest.isHopeless = isTooIntricate;
  return false;
}

void Candidate::apply(func::FuncOp function) const {
  for (auto [original, array] :
       llvm::zip_equal(getArrays(program->function), getArrays(function)))
    if (!getLayout(array))
      setLayout(array,
                LayoutAttr::get(function.getContext(), placement.topology.curve,
                                placement.layouts.at(original)));
  for (auto [op, profile, nest] :
       llvm::zip_equal(function.getOps<NestOp>(), program->nests, nests)) {
    op.setRefetch(nest.refetch);
    llvm::StringMap<MappingAttr> byLabel;
    for (auto [statement, mapping] :
         llvm::zip_equal(profile.getModel().statements, nest.schedule.mappings))
      byLabel[StmtOp(statement.op).getLabel()] = mapping;
    op.walk([&](StmtOp statement) {
      // A statement that the model lacks has no instances.
      if (MappingAttr mapping = byLabel.lookup(statement.getLabel()))
        statement.setMappingAttr(mapping);
      else
        statement.erase();
    });
  }
}

/// Records what each nest needs, and returns those that spent their budget. The
/// trial gets half of what the passes will, so that they are sure to finish.
FailureOr<BitVector> Candidate::measure() {
  Draft draft(program->function);
  apply(draft.function);
  BitVector tooIntricate(nests.size());
  DenseMap<Operation *, Operation *> originals;
  for (auto [copy, original] : llvm::zip_equal(
           draft.function.getOps(), func::FuncOp(program->function).getOps()))
    originals[&copy] = &original;

  DenseMap<Operation *, size_t> indices;
  for (auto [index, nest] :
       llvm::enumerate(llvm::to_vector(draft.function.getOps<NestOp>()))) {
    nests[index].words = 0;
    if (nests[index].schedule.mappings.empty()) {
      nest.erase();
      continue;
    }
    indices[nest] = index;
    for (auto *stage : {tile, parallelize, distribute, uniformize}) {
      WorkBudget budget(getWorkLimit(nest) / 2);
      ScopedDiagnosticHandler quiet(nest.getContext(), [](Diagnostic &) {
        return success(WorkBudget::isSpent());
      });
      LogicalResult result = stage(nest);
      if (WorkBudget::isSpent()) {
        tooIntricate.set(index);
        nest.erase();
        break;
      }
      if (failed(result))
        return failure();
    }
  }

  FailureOr<SmallVector<MemoryNeed, 0>> needs = getMemoryNeeds(draft.function);
  if (failed(needs))
    return failure();
  for (MemoryNeed &need : *needs) {
    if (isa<NestOp>(need.op)) {
      size_t index = indices.at(need.op);
      nests[index].words = need.words;
      tooIntricate[index] = need.isTooIntricate;
    }
    if (need.isPeak) {
      peak = std::move(need);
      peak.op = originals.lookup_or(peak.op, program->function);
    }
  }
  if (tooIntricate.none() && (!leastPeak || peak.words < leastPeak->words))
    leastPeak = peak;
  trial.reset();
  if (indices.size() == nests.size() && tooIntricate.none())
    trial = std::move(draft);
  return tooIntricate;
}

FailureOr<Candidate::Fit> Candidate::fit(bool mayFallBack, bool isElastic) {
  FailureOr<BitVector> tooIntricate = measure();
  if (failed(tooIntricate))
    return failure();
  int64_t memory = getMemory(program->function);
  for (const Nest &nest : nests)
    if (isElastic && nest.fallback != Fallback::None)
      memory = std::max(memory, nest.words);

  bool changed = false;
  for (auto [index, nest] : llvm::enumerate(nests)) {
    bool isTooIntricate = tooIntricate->test(index);
    if (!isTooIntricate && nest.words <= memory)
      continue;
    bool retries = economize(index, isTooIntricate,
                             mayFallBack && (isTooIntricate || isElastic));
    if (!retries && !mayFallBack)
      return Fit::Never;
    changed |= retries;
  }
  if (changed)
    return Fit::NotYet;
  return tooIntricate->none() && peak.words <= memory ? Fit::Yes : Fit::Never;
}

size_t Candidate::getHeaviestNest() const {
  auto isLighter = [](const Nest &a, const Nest &b) {
    return a.schedule.steps < b.schedule.steps;
  };
  return llvm::max_element(nests, isLighter) - nests.begin();
}

std::string Candidate::describe(size_t nest) const {
  return describeNest(program->nests[nest].getModel(),
                      nests[nest].schedule.mappings, nests[nest].estimate);
}

} // namespace mlir::grid

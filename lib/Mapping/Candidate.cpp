//===- Candidate.cpp - One way to map a whole function --------------------===//

#include "Candidate.h"
#include "Layouts.h"

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Lowering/WidenHalos.h"

#include "llvm/ADT/StringMap.h"

namespace mlir::grid {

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

Candidate::Candidate(std::shared_ptr<const Subject> source, Placement chosen)
    : shared(std::make_shared<Shared>(std::move(source), std::move(chosen))),
      nests(getSubject().nests.size()) {
  const Placement &placement = getPlacement();
  for (Value array : getArrays(getSubject().function)) {
    auto type = cast<MemRefType>(array.getType());
    shared->homeWords += static_cast<double>(type.getNumElements()) /
                         getSpan(type, placement.layouts.at(array));
  }
  shared->graphs.resize(nests.size());
  for (auto [profile, places, nest] :
       llvm::zip_equal(getSubject().nests, placement.places, nests)) {
    shared->estimates.push_back(
        profile.estimate(placement.topology, placement.layouts, places));
    if (getSubject().confined.contains(profile.getModel().nest))
      nest.tuning.fallback = Fallback::Confined;
  }
}

bool Candidate::isFree(size_t nest) const {
  return grid::isFree(getSubject().nests[nest].getModel()) &&
         getTuning(nest).fallback == Fallback::None;
}

bool Candidate::hasFallback(Fallback least) const {
  return llvm::any_of(
      nests, [&](const Nest &nest) { return nest.tuning.fallback >= least; });
}

Tuning &Candidate::retune(size_t nest) {
  nests[nest].isScheduled = false;
  return nests[nest].tuning;
}

/// A tree takes at least a hop for each word, and each level passes on the
/// words of one processor. A matmul takes each operand around its row or its
/// column. The other primitives are the same in all candidates.
Forecast Candidate::addPrimitives(Forecast nestsAlone) const {
  Forecast total = nestsAlone;
  for (Operation &op : func::FuncOp(getSubject().function).getOps()) {
    if (auto matmul = dyn_cast<MatmulOp>(op)) {
      Geometry grid = getPlacement().topology.grid;
      auto left =
          static_cast<double>(matmul.getLeft().getType().getNumElements());
      auto right =
          static_cast<double>(matmul.getRight().getType().getNumElements());
      total.energy += 2 * (left * grid.cols + right * grid.rows);
      total.steps +=
          2 * left * matmul.getSum().getType().getDimSize(1) / grid.size();
    }
    if (!isCombining(&op))
      continue;
    Value array = op.getOperand(0);
    auto type = cast<MemRefType>(array.getType());
    auto words = static_cast<double>(type.getNumElements());
    double members = getSpan(type, getPlacement().layouts.at(array));
    double sweeps = isa<ReduceOp, ReplicateOp>(op) ? 1 : 2;
    total.energy += sweeps * 1.5 * words;
    total.steps += sweeps * std::log2(members) * words / members;
  }
  // Whatever moves takes a message at least.
  total.depth = total.wireDepth = std::min(total.energy, 1.0);
  return total;
}

Forecast Candidate::getIdeal() const {
  Forecast total;
  for (const NestEstimate &estimate : shared->estimates) {
    total.energy += estimate.energy;
    total.steps += estimate.steps + estimate.waiting;
  }
  return addPrimitives(total);
}

Forecast Candidate::getForecast() const {
  Forecast total;
  for (auto [nest, estimate] : llvm::zip_equal(nests, shared->estimates)) {
    total.energy +=
        estimate.energy * kFrugalities[nest.tuning.frugality].penalty;
    total.steps += nest.steps;
  }
  return addPrimitives(total);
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

/// Keeps the mappings that the user wrote, or runs a nest in one step.
void Candidate::keepOrGather(size_t index) {
  const NestProfile &profile = getSubject().nests[index];
  Nest &nest = nests[index];
  MLIRContext *context = profile.getModel().nest->getContext();
  Curve curve = getPlacement().topology.curve;
  // The copies around a confined nest have no dependences, and stay spread.
  bool gathers = nest.tuning.fallback > Fallback::Confined;
  nest.steps = getEstimate(index).steps;
  // Each word then has one user, and a pipeline would only be slow to find.
  if (gathers && !nest.plan.route && !getPlacement().topology.isSystolic)
    nest.plan.route = Route::Direct;
  for (auto [number, statement, place] : llvm::enumerate(
           profile.getModel().statements, getPlacement().places[index])) {
    auto atOnce =
        AffineMap::get(place.getNumDims(), place.getNumResults(), context);
    MappingAttr mapping = statement.getMapping();
    if (!mapping)
      mapping = MappingAttr::get(
          context, curve,
          gathers ? getOrigin(context, place.getNumDims(), curve) : place,
          atOnce, {});
    nest.plan.mappings.push_back(mapping);
    nest.steps += gathers ? profile.getOps(number) : 0;
  }
}

void Candidate::schedule(size_t index) {
  const NestProfile &profile = getSubject().nests[index];
  NestOp op = profile.getModel().nest;
  Nest &nest = nests[index];
  const Tuning &tuning = nest.tuning;
  const Frugality &frugality = kFrugalities[tuning.frugality];
  nest.isScheduled = true;
  nest.turns.clear();
  nest.plan = {{},
               op.getRefetch(),
               op.getRoute() ? op.getRoute() : tuning.route,
               tuning.widening};
  if (!isFree(index)) {
    keepOrGather(index);
    if (!nest.plan.refetch)
      nest.plan.refetch = getRefetch(frugality, nest.plan.mappings);
    return;
  }

  double memory = estimateMemoryWords(getSubject().function);
  double room = (memory - shared->homeWords) / 2;
  double staging = tuning.grain == Grain::Fine ? 0 : room;
  if (tuning.grain == Grain::Usual)
    staging = std::min(room, std::max(16.0, shared->homeWords / 4));
  staging *= frugality.staging;
  // Steps of a word or two would make a program too long to run.
  if (frugality.serialize)
    staging = std::max(staging, 32.0);

  WorkBudget budget(getWorkLimit(op) / 4);
  ArrayRef<AffineMap> places = getPlacement().places[index];
  std::optional<DependenceGraph> &graph = shared->graphs[index];
  if (!graph)
    graph.emplace(profile.getModel(), places);
  Schedule schedule = chooseSchedule(profile, getPlacement().topology, places,
                                     *graph, getEstimate(index),
                                     {staging, tuning.grain, frugality.fuse,
                                      frugality.serialize, tuning.picks});
  if (WorkBudget::isSpent()) {
    graph.reset();
    nest.tuning.fallback = Fallback::TooIntricate;
    keepOrGather(index);
    return;
  }
  nest.plan.mappings = std::move(schedule.mappings);
  nest.turns = std::move(schedule.turns);
  nest.steps = schedule.steps;
  if (!nest.plan.refetch)
    nest.plan.refetch = getRefetch(frugality, nest.plan.mappings);
  if (!nest.plan.refetch && tuning.returnsEarly)
    nest.plan.refetch = 0;
}

void Candidate::schedule() {
  for (size_t index = 0; index < nests.size(); ++index)
    if (!nests[index].isScheduled)
      schedule(index);
}

bool Candidate::hasSamePlans(const Candidate &other) const {
  return sharesPlacement(other) &&
         std::ranges::equal(nests, other.nests, {}, &Nest::plan, &Nest::plan);
}

size_t Candidate::getHeaviestNest() const {
  return std::ranges::max_element(nests, {}, &Nest::steps) - nests.begin();
}

bool Candidate::saveMemory(size_t index, bool hurries) {
  Nest &nest = nests[index];
  NestPlan before = nest.plan;
  while (nest.tuning.fallback == Fallback::None &&
         nest.tuning.frugality + 1 < kFrugalities.size()) {
    if (kFrugalities[++nest.tuning.frugality].serialize)
      nest.tuning.picks.clear();
    else if (hurries)
      continue;
    schedule(index);
    if (nest.plan != before)
      return true;
  }
  return false;
}

bool Candidate::saveAnalysis(size_t index) {
  Nest &nest = nests[index];
  if (!isFree(index) || nest.tuning.grain == Grain::Whole)
    return false;
  NestPlan before = nest.plan;
  nest.tuning.grain = Grain::Whole;
  if (!getPlacement().topology.isSystolic)
    nest.tuning.route = Route::Direct;
  schedule(index);
  return nest.plan != before;
}

FailureOr<Model> Candidate::getModel(size_t index, NestOp applied) const {
  if (getPlan(index).widening > 1)
    return Model::get(applied);
  return Model::getForCopy(applied, getSubject().nests[index].getModel());
}

void Candidate::apply(func::FuncOp function) const {
  const Placement &placement = getPlacement();
  for (auto [original, array] :
       llvm::zip_equal(getArrays(getSubject().function), getArrays(function)))
    if (!getLayout(array))
      setLayout(array,
                LayoutAttr::get(function.getContext(), placement.topology.curve,
                                placement.layouts.at(original)));
  for (auto [op, profile, nest] :
       llvm::zip_equal(function.getOps<NestOp>(), getSubject().nests, nests)) {
    op.setRefetch(nest.plan.refetch);
    op.setRoute(nest.plan.route);
    llvm::StringMap<MappingAttr> byLabel;
    for (auto [statement, mapping] :
         llvm::zip_equal(profile.getModel().statements, nest.plan.mappings))
      byLabel[StmtOp(statement.op).getLabel()] = mapping;
    op.walk([&](StmtOp statement) {
      // A statement that the model lacks has no instances.
      if (MappingAttr mapping = byLabel.lookup(statement.getLabel()))
        statement.setMappingAttr(mapping);
      else
        statement.erase();
    });
    if (nest.plan.widening == 1)
      continue;
    WorkBudget budget(getWorkLimit(op) / 4);
    if (FailureOr<Model> model = Model::getForCopy(op, profile.getModel());
        succeeded(model))
      widenHalos(*model, nest.plan.mappings, nest.plan.widening);
  }
}

} // namespace mlir::grid

//===- PlacedNest.cpp - A nest whose placement is settled -----------------===//

#include "PlacedNest.h"
#include "../Tuning.h"
#include "Placements.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Lowering/Stages.h"
#include "gridloom/Mapping/Notes.h"
#include "gridloom/Rewrites/WidenHalos.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

namespace {
/// What a schedule gives up for memory.
struct Sacrifice {
  /// The share of the usual words that a step may receive.
  double staging;
  /// How long a processor keeps what it has received.
  enum : uint8_t { Nest, NestButNotResults, OuterIteration, Step } keeps;
  bool serialize;
  bool fuse;
};
} // namespace

/// By memory pressure.
static constexpr std::array<Sacrifice, 5> kSacrifices = {
    {{1, Sacrifice::Nest, false, false},
     {0.25, Sacrifice::NestButNotResults, false, false},
     {0, Sacrifice::OuterIteration, false, false},
     {0.5, Sacrifice::Step, true, false},
     {0, Sacrifice::Step, true, true}}};

std::optional<ScheduleChoice> ScheduleChoice::saveMemory() const {
  ScheduleChoice next = *this;
  if (++next.memoryPressure == kSacrifices.size())
    return std::nullopt;
  return next;
}

std::string ScheduleChoice::describe() const {
  static constexpr std::array<StringLiteral, 4> kGrains = {
      ", whole blocks at a time", ", coarser steps", "", ", finer steps"};
  static constexpr std::array<StringLiteral, 5> kRoutes = {
      ", direct messages", ", pipelines throughout", ", trees", "",
      ", values through their homes"};
  std::string text;
  for (const auto &[fork, pick] : picks)
    text += (pick.isLoop ? ", loop" : ", wavefront") +
            (pick.rank == 0 ? "" : " " + std::to_string(pick.rank + 1)) +
            " in time";
  text += kGrains[llvm::to_underlying(grain)];
  if (route)
    text += kRoutes[llvm::to_underlying(*route)];
  if (widening > 1)
    text += llvm::formatv(", halos for {0} iterations", widening);
  if (returnsEarly)
    text += ", results home early";
  if (memoryPressure > 0)
    text += llvm::formatv(", memory pressure {0}", memoryPressure);
  return text;
}

PlacedNest::PlacedNest(const DistinctNest &nest, const NestOption &option,
                       const SearchOptions &options)
    : nest(nest), option(option), placement(option.found.placement),
      options(options) {}

Draft PlacedNest::copy() const {
  Draft draft(nest.isolated.getFunction());
  setLayouts(getArrays(draft.function), placement.topology.curve,
             placement.getLayouts());
  return draft;
}

/// The best placement of a nest of `fragment`. It gives a layout to each of the
/// nest's arrays that has none.
static Placement placeAlone(const NestProfile &profile,
                            const Fragment &fragment, const Topology &topology,
                            Goal goal) {
  const Model &model = profile.getModel();
  SmallVector<Value> arrays = getArrays(NestOp(model.nest).getParentOp());
  if (!fragment.places.empty()) {
    Placement settled{topology};
    for (const Statement &statement : model.statements)
      settled.maps.push_back(fragment.places.at(statement.op));
    settled.numStatements = settled.maps.size();
    for (Value array : arrays)
      settled.maps.push_back(getLayout(array).getMap());
    return settled;
  }
  auto offers = llvm::map_to_vector<0>(arrays, [&](Value array) {
    if (getLayout(array))
      return LayoutOffer{{getLayout(array).getMap()}};
    return LayoutOffer{getBlockLayouts(array, topology), 1};
  });
  std::vector<SmallVector<Anchor>> anchors = listAnchors(model);
  PlacementSpace space(model, anchors, topology, offers,
                       {findLead(profile, anchors)});
  FoundPlacements found =
      llvm::cantFail(findPlacements(profile, space, goal, {}));
  Placement best =
      std::ranges::min_element(found.placements, {}, [&](const auto &each) {
        return goal.getScore(profile.estimate(each.placement).getMetrics());
      })->placement;
  SmallVector<Value> used = getUsedArrays(model.nest);
  for (auto [array, layout] : llvm::zip_equal(arrays, best.getLayouts()))
    if (llvm::is_contained(used, array))
      setLayouts(array, topology.curve, layout);
  return best;
}

LogicalResult PlacedNest::placeParts(Goal goal) {
  if (option.rewrite.kind == Rewrite::None) {
    parts.emplace_back(*nest.profile, placement);
    return success();
  }
  std::optional<Fragment> fragment =
      applyRewrite(option.rewrite, rewritten.emplace(copy()).getNests().front(),
                   nest.getModel(), placement, options.reassociate);
  if (!fragment)
    return failure();
  const Topology &topology = placement.topology;
  for (Operation *primitive : fragment->primitives)
    for (Value array : getPrimitiveArrays(primitive))
      setLayouts(array, topology.curve,
                 listLayouts(array, LayoutRule::Blocks, topology));
  // A tree decides where its totals arrive, so the nests after it go first.
  for (NestOp part : llvm::reverse(fragment->nests)) {
    WorkBudget budget(getWorkLimit(part) / 4);
    FailureOr<Model> model = Model::get(part);
    if (failed(model))
      return failure();
    const NestProfile &profile = profiles.emplace_back(std::move(*model));
    parts.emplace_front(profile,
                        placeAlone(profile, *fragment, topology, goal));
    if (WorkBudget::isSpent())
      return failure();
  }
  for (Value array : fragment->arrays) {
    setLayouts(array, topology.curve,
               listLayouts(array, LayoutRule::Blocks, topology));
    newLayouts.push_back(getLayout(array).getMap());
  }
  return success();
}

std::unique_ptr<PlacedNest> PlacedNest::get(const DistinctNest &nest,
                                            const NestOption &option,
                                            ArrayRef<AffineMap> layouts,
                                            Goal goal,
                                            const SearchOptions &options) {
  auto placed = std::make_unique<PlacedNest>(nest, option, options);
  llvm::copy(layouts, placed->placement.maps.begin() +
                          option.found.placement.numStatements);
  if (failed(placed->placeParts(goal)))
    return nullptr;
  return placed;
}

static std::optional<uint64_t> getRefetch(const Sacrifice &sacrifice,
                                          ArrayRef<MappingAttr> mappings) {
  if (sacrifice.keeps == Sacrifice::Nest)
    return std::nullopt;
  if (sacrifice.keeps == Sacrifice::NestButNotResults)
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
  return sacrifice.keeps == Sacrifice::Step ? length
                                            : std::min(length, outerLoop);
}

/// Sets the route and the refetching of a nest, where it has none of its own.
static void setTransfers(NestMapping &mapping, const Model &model,
                         const ScheduleChoice &choice) {
  NestOp nest = model.nest;
  // The last resort overrides the nest's route, or it would run on one
  // processor.
  mapping.route = nest.getRoute() && choice.route != Route::Homes
                      ? nest.getRoute()
                      : choice.route;
  // A choice must mean the same under every objective.
  if (!mapping.route && isFree(model) &&
      getObjective(nest.getParentOp()) == Objective::Depth)
    mapping.route = Route::Mixed;
  mapping.refetch = nest.getRefetch();
  if (!mapping.refetch)
    mapping.refetch =
        getRefetch(kSacrifices[choice.memoryPressure], mapping.mappings);
  if (!mapping.refetch && choice.returnsEarly)
    mapping.refetch = 0;
}

/// The words from other processors that a step may need.
static double getStaging(const ScheduleChoice &choice, double homeWords,
                         double spareWords) {
  double staging = choice.grain == Grain::Fine ? 0 : spareWords;
  if (choice.grain == Grain::Usual)
    staging = std::min(staging, std::max(kTuning.leastStaging,
                                         homeWords * kTuning.stagingShare));
  const Sacrifice &sacrifice = kSacrifices[choice.memoryPressure];
  staging *= sacrifice.staging;
  return sacrifice.serialize ? std::max(staging, 2 * kTuning.leastStaging)
                             : staging;
}

/// With blocks of one size, steps repeat, and the analysis follows only a few.
static bool hasEqualBlocks(const Placement &placement) {
  return llvm::all_of(placement.maps, [](AffineMap map) {
    return llvm::all_of(map.getResults(), [](AffineExpr axis) {
      auto [dividend, divisor] = getFraction(axis);
      return divisor == 1 ||
             llvm::all_of(AffineTerms(dividend).factors,
                          [](auto term) { return std::abs(term.second) == 1; });
    });
  });
}

std::optional<Scheduled> PlacedNest::schedule(const ScheduleChoice &choice,
                                              Footprint otherHomes) {
  func::FuncOp function = nest.isolated.getFunction();
  Footprint homes;
  for (auto [array, layout] :
       llvm::zip_equal(getArrays(function), placement.getLayouts()))
    homes += getHomeSize(array, layout);
  Capacity memory = getMemory(function);
  auto homeWords = static_cast<double>(homes.words);
  double wordSize =
      static_cast<double>(memory.measure(homes) + 1) / (homeWords + 1);
  // Half of what the homes leave may be for words on their way to others.
  double spareWords =
      static_cast<double>(memory.amount - memory.measure(otherHomes) -
                          memory.measure(homes)) /
      wordSize / 2;
  double staging = getStaging(choice, homeWords, spareWords);
  double mostSteps = kTuning.processorSteps * std::max(options.effort, 1.0) /
                     static_cast<double>(placement.topology.grid.size());
  const Sacrifice &sacrifice = kSacrifices[choice.memoryPressure];

  Scheduled result;
  for (Part &part : parts) {
    const Model &model = part.profile->getModel();
    NestOp op = model.nest;
    bool isHeaviest = &part == &parts[getHeaviestPart()];
    Schedule schedule{{}, part.estimate.steps};
    if (isFree(model)) {
      WorkBudget budget(getWorkLimit(op) / 4);
      double least =
          choice.memoryPressure > 0 || hasEqualBlocks(part.placement)
              ? 0
              : std::min(spareWords, part.estimate.transfer / mostSteps);
      result.isCoarsened |= least > std::max(staging, kTuning.leastStaging);
      if (!part.graph)
        part.graph.emplace(model, part.placement.getPlaces());
      schedule = chooseSchedule(
          *part.profile, part.placement, *part.graph, part.estimate,
          {std::max(staging, least), choice.grain, sacrifice.fuse,
           sacrifice.serialize,
           isHeaviest ? choice.picks : std::map<Fork, Pick>()});
      if (WorkBudget::isSpent()) {
        part.graph.reset();
        return std::nullopt;
      }
    } else {
      schedule.mappings = llvm::map_to_vector(
          model.statements, std::mem_fn(&Statement::getMapping));
    }
    result.nests.push_back({std::move(schedule.mappings)});
    setTransfers(result.nests.back(), model, choice);
    result.nests.back().widening = isHeaviest ? choice.widening : 1;
    result.estimate += {part.estimate.energy, schedule.steps};
    if (isHeaviest)
      result.turns = std::move(schedule.turns);
  }
  // The estimate does not see into primitives.
  if (option.rewrite.kind != Rewrite::None)
    result.estimate = result.estimate.raiseTo(option.estimate);
  return result;
}

static SmallVector<StmtOp> getStatementOps(NestOp nest) {
  SmallVector<StmtOp> ops;
  nest.walk([&](StmtOp statement) { ops.push_back(statement); });
  return ops;
}

std::optional<Fragment> PlacedNest::apply(const Scheduled &times,
                                          NestOp target) const {
  std::optional<Fragment> fragment = applyRewrite(
      option.rewrite, target, nest.getModel(), placement, options.reassociate);
  if (!fragment)
    return std::nullopt;
  setLayouts(fragment->arrays, placement.topology.curve, newLayouts);
  for (auto [op, part, mapping] :
       llvm::zip_equal(fragment->nests, parts, times.nests)) {
    const Model &model = part.profile->getModel();
    op.setRefetch(mapping.refetch);
    op.setRoute(mapping.route);
    DenseMap<Operation *, MappingAttr> byOriginal;
    for (auto [statement, own] :
         llvm::zip_equal(model.statements, mapping.mappings))
      byOriginal[statement.op] = own;
    for (auto [original, statement] :
         llvm::zip_equal(getStatementOps(model.nest), getStatementOps(op))) {
      // A statement that the model lacks has no instances.
      if (MappingAttr own = byOriginal.lookup(original))
        statement.setMappingAttr(own);
      else
        statement.erase();
    }
    if (mapping.widening == 1)
      continue;
    WorkBudget budget(getWorkLimit(op) / 4);
    if (FailureOr<Model> own = Model::getForCopy(op, model); succeeded(own))
      widenHalos(*own, mapping.mappings, mapping.widening);
  }
  return fragment;
}

FailureOr<bool> PlacedNest::lower(const Scheduled &times,
                                  const Fragment &fragment,
                                  bool isLastResort) const {
  for (auto [op, part, mapping] :
       llvm::zip_equal(fragment.nests, parts, times.nests)) {
    const Model &model = part.profile->getModel();
    auto distribute = [&](NestOp mapped) {
      FailureOr<Model> own = mapping.widening > 1
                                 ? Model::get(mapped)
                                 : Model::getForCopy(mapped, model);
      return success(succeeded(own) &&
                     (isFree(model) || succeeded(checkMapping(*own))) &&
                     succeeded(distributeUnchecked(*own)));
    };
    if (model.statements.empty()) {
      NestOp(op).erase();
      continue;
    }
    for (auto stage :
         std::initializer_list<function_ref<LogicalResult(NestOp)>>{
             distribute, uniformize, finishRoutes}) {
      // The passes repeat this with further checks, and must be sure to finish.
      uint64_t most = getWorkLimit(op) / 4;
      uint64_t usual = kTuning.workPerStage + most / 10;
      double scaled =
          std::max(options.effort, 1.0) * static_cast<double>(usual);
      WorkBudget budget(isLastResort || scaled > static_cast<double>(most)
                            ? most
                            : static_cast<uint64_t>(scaled));
      LogicalResult result = runUntilSpent(op, stage);
      if (WorkBudget::isSpent())
        return false;
      if (failed(result))
        return failure();
    }
  }
  return true;
}

unsigned PlacedNest::getHeaviestPart() const {
  return std::ranges::max_element(
             parts, {}, [](const Part &part) { return part.estimate.steps; }) -
         parts.begin();
}

StmtOp PlacedNest::getHeaviestStatement(unsigned part, NestOp applied) const {
  ArrayRef<double> steps = parts[part].estimate.statementSteps;
  SmallVector<StmtOp> ops = getStatementOps(applied);
  if (ops.size() != steps.size())
    return ops.empty() ? nullptr : ops.back();
  return ops[llvm::max_element(steps) - steps.begin()];
}

} // namespace mlir::grid

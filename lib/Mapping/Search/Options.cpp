//===- Options.cpp - The options that nests bring to a join ---------------===//

#include "../Draft.h"
#include "Join.h"
#include "Placements.h"
#include "Search.h"

namespace mlir::grid {

bool NestOption::isLike(const NestOption &other) const {
  auto areClose = [](double a, double b) {
    return std::abs(a - b) <= kTuning.samplingNoise * std::max(a, b);
  };
  return rewrite == other.rewrite &&
         found.lead.anchor == other.found.lead.anchor &&
         found.startsEarly == other.found.startsEarly &&
         areClose(estimate.energy, other.estimate.energy) &&
         areClose(estimate.steps, other.estimate.steps);
}

/// Words that huddle on a few processors need no energy. So an array may take a
/// narrower layout only within its share of the memory that is to spare.
Join::Join(const NestGraph &graph, const Topology &topology)
    : topology(topology), otherHomes(graph.distinct.size()), graph(graph),
      offers(graph.numClasses), options(graph.distinct.size()) {
  SmallVector<AffineMap> widest;
  size_t numLasting = 0;
  for (const NestGraph::Array &array : graph.arrays) {
    SmallVector<AffineMap> &layouts = offers[array.layoutClass].layouts;
    if (layouts.empty())
      layouts = listLayouts(array.value, array.rule, topology);
    widest.push_back(layouts.front());
    numLasting += isa<BlockArgument>(array.value) ? 1 : 0;
  }
  Footprint peak;
  size_t mostUsed = 1;
  for (auto [nest, homes] :
       llvm::zip_equal(graph.nests, graph.getLiveHomes(widest))) {
    otherHomes[nest.distinct].raiseTo(homes.second);
    peak.raiseTo(homes.first += homes.second);
    mostUsed = std::max(mostUsed, nest.arrays.size());
  }
  Capacity memory = getMemory(graph.function);
  homesFit = memory.holds(peak);
  double spare =
      std::max(0.0, kTuning.homeShare * static_cast<double>(memory.amount) -
                        static_cast<double>(memory.measure(peak))) /
      static_cast<double>(std::max(numLasting, mostUsed));

  for (auto [array, layout] : llvm::zip_equal(graph.arrays, widest)) {
    int64_t words = cast<MemRefType>(array.value.getType()).getNumElements();
    LayoutOffer &offer = offers[array.layoutClass];
    if (array.rule == LayoutRule::Spanning)
      offer.leastSpan = getSpan(array.value, layout);
    if (array.rule != LayoutRule::Free || words <= 1 || offer.leastSpan)
      continue;
    auto size = static_cast<double>(memory.measure(
        Footprint::get(words, getElementBytes(array.value.getType()))));
    double span = getSpan(array.value, layout);
    double leastSpan = span / (1 + spare * span / size);
    offer.leastSpan = leastSpan;
    llvm::erase_if(offer.layouts, [&](AffineMap other) {
      return getSpan(array.value, other) < leastSpan;
    });
  }
}

/// Whether `option` can be carried out, which only its rewrite can tell.
static bool isPossible(const DistinctNest &nest, const NestOption &option,
                       bool reassociate) {
  Draft draft(nest.isolated.getFunction());
  setLayouts(getArrays(draft.function), option.found.placement.topology.curve,
             option.found.placement.getLayouts());
  return applyRewrite(option.rewrite, draft.getNests().front(), nest.getModel(),
                      option.found.placement, reassociate)
      .has_value();
}

void Join::addOption(unsigned index, const FoundPlacement &found,
                     const SearchOptions &settings) {
  const Placement &placement = found.placement;
  const DistinctNest &nest = graph.distinct[index];
  NestEstimate estimate = nest.profile->estimate(placement);
  if (found.startsEarly && (!estimate.hasChains || found.lead.hasLayers))
    return;
  NestOption option{found, {}, estimate.getMetrics()};
  option.layoutPrices.resize(placement.getLayouts().size());
  for (const NestProfile::Term &term : nest.profile->getTerms()) {
    unsigned map = std::max(term.from, term.to);
    if (map < placement.numStatements)
      continue;
    unsigned position = map - placement.numStatements;
    const NestGraph::Array &array = graph.getArray(index, position);
    if (!array.isShared())
      continue;
    auto price = [&](AffineMap layout) {
      return nest.profile->price(
          topology, term, map == term.from ? layout : placement.maps[term.from],
          map == term.to ? layout : placement.maps[term.to]);
    };
    ArrayRef<AffineMap> layouts = offers[array.layoutClass].layouts;
    std::vector<Metrics> &prices = option.layoutPrices[position];
    prices.resize(layouts.size());
    Metrics liked = price(placement.maps[map]);
    for (auto [sum, layout] : llvm::zip_equal(prices, layouts))
      sum += price(layout) - liked;
  }
  if (!found.lead.hasLayers)
    options[index].push_back(option);

  // Partial results move about as much as the sum that they replace, and the
  // work does not wait for them.
  double levels = std::log2(static_cast<double>(topology.grid.size()));
  for (Rewrite &tree : nest.sites->listTrees(placement)) {
    option.estimate.steps = tree.isChain()
                                ? estimate.steps + levels
                                : estimate.steps - estimate.latency + levels;
    option.rewrite = std::move(tree);
    if (option.rewrite.algorithms.empty() ||
        isPossible(nest, option, settings.reassociate))
      options[index].push_back(option);
  }
}

/// The named matmuls move twice the words of a pipeline, in fewer turns.
void Join::addMatmuls(unsigned index, Goal goal,
                      const SearchOptions &settings) {
  const DistinctNest &nest = graph.distinct[index];
  if (!nest.sites->hasMatmul() ||
      (!settings.pareto &&
       getObjective(graph.function) == Objective::EnergySteps) ||
      goal.processors == 1 || topology.isSystolic || topology.isCyclic() ||
      topology.curve != Curve::None || !settings.algorithms.empty())
    return;
  NestOption option = options[index].front();
  option.found.lead.anchor.clear();
  option.estimate.energy *= 2;
  for (Algorithm algorithm : getAlgorithms(Problem::Matmul)) {
    option.rewrite = {Rewrite::Matmul, {algorithm}};
    if (isPossible(nest, option, settings.reassociate))
      options[index].push_back(option);
  }
}

/// Whether any mapping costs the same with rows and columns swapped.
static bool isSymmetric(const NestGraph &graph, const Topology &topology) {
  Description machine = getMachine(graph.function).getDescription();
  return topology.curve == Curve::None && !graph.hasPrimitives &&
         topology.grid.rows == topology.grid.cols && machine.tiers.empty() &&
         machine.networks.empty() &&
         llvm::none_of(graph.arrays,
                       [](const NestGraph::Array &array) {
                         return array.rule == LayoutRule::Pinned;
                       }) &&
         llvm::all_of(graph.distinct, [](const DistinctNest &nest) {
           return isFree(nest.getModel());
         });
}

LogicalResult Join::placeNest(unsigned index, Goal goal,
                              const SearchOptions &settings) {
  const DistinctNest &nest = graph.distinct[index];
  auto own = llvm::map_to_vector<0>(
      llvm::seq(nest.isolated.getArrays().size()), [&](unsigned position) {
        return offers[graph.getArray(index, position).layoutClass];
      });
  // A mirror image turns all nests together, so only one may be held still.
  bool isMirrored = nest.members.size() == 1 && index == graph.getHeaviest() &&
                    isSymmetric(graph, topology);
  unsigned lead = findLead(*nest.profile, nest.anchors);
  PlacementSpace space(nest.getModel(), nest.anchors, topology, own,
                       {lead, isMirrored, nest.sites->getReductionLoops(lead)});
  options[index].clear();
  for (Objective objective :
       {goal.objective, Objective::Energy, Objective::Steps}) {
    llvm::Expected<FoundPlacements> found = findPlacements(
        *nest.profile, space, {objective, goal.processors}, settings.steering);
    Location location = nest.isolated.getNest().getLoc();
    if (!found)
      return emitError(location, llvm::toString(found.takeError()));
    if (found->isCutShort && !std::exchange(nest.isCutShort, true))
      emitWarning(location, kCutShortWarning);
    for (const FoundPlacement &each : found->placements)
      if (llvm::none_of(options[index], [&](const NestOption &known) {
            return known.found.placement.maps == each.placement.maps;
          }))
        addOption(index, each, settings);
  }
  addMatmuls(index, goal, settings);
  if (llvm::any_of(options[index], std::mem_fn(&NestOption::isNamed)))
    llvm::erase_if(options[index], std::not_fn(&NestOption::isNamed));
  return success();
}

bool Join::usesRequiredTrees() const {
  return llvm::all_of(graph.distinct, [&](const DistinctNest &nest) {
    return llvm::all_of(nest.sites->getRequired(), [&](Algorithm algorithm) {
      return llvm::any_of(options, [&](ArrayRef<NestOption> own) {
        return llvm::is_contained(own.front().rewrite.algorithms, algorithm);
      });
    });
  });
}

/// Offers to all its users the layout that a nest likes best for an array, both
/// as the join places that nest and as it would place itself. Returns whether
/// any was new.
bool Join::offerLayouts(Goal goal) {
  std::optional<Assignment> joined =
      solve(goal, [](unsigned, const NestOption &) { return Metrics(); });
  bool isNew = false;
  for (auto [number, nest] : llvm::enumerate(graph.nests)) {
    const NestOption *alone = &*std::ranges::min_element(
        options[nest.distinct], {},
        [&](const NestOption &each) { return goal.getScore(each.estimate); });
    for (const NestOption *option :
         {alone, joined ? joined->options[number] : alone}) {
      for (auto [index, layout] :
           llvm::zip_equal(nest.arrays, option->found.placement.getLayouts())) {
        const NestGraph::Array &array = graph.arrays[index];
        SmallVector<AffineMap> &layouts = offers[array.layoutClass].layouts;
        if (array.isShared() && !llvm::is_contained(layouts, layout)) {
          layouts.push_back(layout);
          isNew = true;
        }
      }
    }
  }
  return isNew;
}

FailureOr<std::deque<Join>> Join::build(NestGraph &graph,
                                        ArrayRef<Topology> topologies,
                                        const SearchOptions &options) {
  // The options are the same under every objective, which only picks among
  // them.
  Goal goal{Objective::EnergySteps,
            getMachine(graph.function).getGeometry().size()};
  std::deque<Join> joins;
  for (const Topology &topology : topologies) {
    Join &join = joins.emplace_back(graph, topology);
    for (unsigned round = 1;; ++round) {
      if (failed(graph.forEachDistinct([&](unsigned index) {
            return join.placeNest(index, goal, options);
          })))
        return failure();
      if (round == kTuning.layoutRounds || !join.offerLayouts(goal))
        break;
    }
    if (!join.usesRequiredTrees())
      joins.pop_back();
  }
  return joins;
}

} // namespace mlir::grid

//===- TilingBound.cpp - What tilings cannot go below ---------------------===//
//
// Each term here answers to one of `Tiling/Estimate.cpp`, and must never exceed
// it. A test compares the two on random tilings.
//
//===----------------------------------------------------------------------===//

#include "TilingBound.h"

#include "Roofline.h"
#include "gridloom/Tiling/Estimate.h"

#include "llvm/Support/MathExtras.h"

namespace mlir::grid::tiling {

using llvm::divideCeilSigned;

static constexpr double kInfinity = std::numeric_limits<double>::infinity();

TilingBound::TilingBound(const Problem &problem, const Hierarchy &hierarchy)
    : problem(problem), hierarchy(hierarchy), machine(hierarchy.machine),
      extents(llvm::map_to_vector<8>(problem.getExtents(), real)) {
  for (const Operand &operand : problem.operands) {
    OperandInfo &use = uses.emplace_back();
    use.isMovedBy.resize(extents.size());
    for (const Dimension &dimension : operand.dimensions) {
      use.terms.emplace_back();
      for (const Term &term : dimension.terms)
        if (!std::exchange(use.isMovedBy[term.loop], true))
          use.terms.back().push_back(term);
    }
  }
  for (unsigned loop : llvm::seq(extents.size()))
    kinds.push_back(*llvm::find_if(llvm::seq(loop + 1), [&](unsigned other) {
      return llvm::all_of(uses, [&](const OperandInfo &use) {
        return use.isMovedBy[loop] == use.isMovedBy[other];
      });
    }));
}

// A tile's volume is convex in each loop, so its slope at the least tile
// bounds how far it can grow.
bool TilingBound::narrow(TilingRange &range, unsigned level) const {
  Sizes least = llvm::map_to_vector<8>(
      range, [&](const FactorRanges &each) { return each.tiles[level].min; });
  SmallVector<std::optional<unsigned>, 4> memories;
  for (const Operand &operand : problem.operands)
    memories.push_back(hierarchy.getMemory(level, operand));
  for (auto [first, memory] : llvm::enumerate(memories)) {
    if (!memory ||
        llvm::is_contained(ArrayRef(memories).take_front(first), memory))
      continue;
    Capacity room = hierarchy.getPooledRoom(*memory);
    double spare = real(room.amount);
    PerLoop slopes(extents.size());
    for (auto [operand, own] : llvm::zip_equal(problem.operands, memories)) {
      if (own != memory)
        continue;
      Sizes shape = operand.getShape(least);
      double size = real(getVolume(shape)) *
                    real(room.measure(Footprint::get(1, operand.wordBytes)));
      spare -= size;
      for (auto [dimension, width] : llvm::zip_equal(operand.dimensions, shape))
        for (const Term &term : dimension.terms)
          if (term.divisor == 1)
            slopes[term.loop] +=
                size / real(width) * real(std::abs(term.scale));
    }
    if (spare < 0)
      return false;
    for (auto [ranges, slope] : llvm::zip_equal(range, slopes))
      if (Interval &tile = ranges.tiles[level];
          slope * real(tile.max - tile.min) > spare)
        tile.max = tile.min + static_cast<int64_t>((spare + 0.5) / slope);
  }
  return true;
}

double TilingBound::getWords(const OperandInfo &use, ArrayRef<double> sizes) {
  double words = 1;
  for (ArrayRef<Term> terms : use.terms) {
    double width = 1;
    for (const Term &term : terms)
      width = std::max(width, sizes[term.loop] / real(term.divisor));
    words *= width;
  }
  return words;
}

Interval TilingBound::getSpan(const FactorRanges &ranges,
                              unsigned level) const {
  Interval span = ranges.tiles[level];
  if (level == hierarchy.getNumLevels())
    for (Interval axis : ranges.axes)
      span = {span.min * axis.min, span.max * axis.max};
  return span;
}

std::array<double, 2> TilingBound::countVisits(const TilingRange &range,
                                               const OperandInfo &use,
                                               unsigned level) const {
  // A tile stays at most through the innermost group that surely moves it.
  auto isMovedIn = [&](unsigned group) {
    return llvm::any_of(llvm::zip_equal(range, use.isMovedBy), [&](auto each) {
      const auto &[ranges, moves] = each;
      return moves && ranges.tiles[group].min > getSpan(ranges, group + 1).max;
    });
  };
  unsigned group = level - 1;
  while (group > 0 && !isMovedIn(group))
    --group;
  std::array<double, 2> visits = {1, 1};
  for (auto [ranges, moves] : llvm::zip_equal(range, use.isMovedBy)) {
    if (moves)
      continue;
    int64_t extent = ranges.tiles.front().max;
    visits[0] *= real(divideCeilSigned(extent, ranges.tiles[group].max));
    visits[1] *= real(divideCeilSigned(extent, getSpan(ranges, level).max));
  }
  visits[1] = std::max(visits[0], visits[1]);
  return visits;
}

SmallVector<TilingBound::Innermost, 8>
TilingBound::getCases(const TilingRange &range, unsigned level) const {
  SmallVector<Innermost, 8> cases;
  for (auto [ranges, kind] : llvm::zip_equal(range, kinds))
    if (getSpan(ranges, level).min < ranges.tiles.front().max &&
        !llvm::is_contained(cases, kind))
      cases.push_back(kind);
  cases.resize(std::max<size_t>(cases.size(), 1));
  return cases;
}

Metrics TilingBound::addUp(ArrayRef<std::array<Metrics, 2>> costs,
                           Innermost innermost) const {
  Metrics sum;
  for (auto [use, cost] : llvm::zip_equal(uses, costs))
    sum += cost[innermost && use.isMovedBy[*innermost] ? 1 : 0];
  return sum;
}

double TilingBound::getPace(unsigned store, const Operand &operand) const {
  return hierarchy.getStepsPerValue(store, operand) /
         real(machine.stores[store].countCopies(machine.grid));
}

Metrics TilingBound::getBetweenStores(const TilingRange &range,
                                      unsigned level) const {
  SmallVector<std::array<Metrics, 2>, 4> costs;
  for (auto [operand, use] : llvm::zip_equal(problem.operands, uses)) {
    std::array<Metrics, 2> &cost = costs.emplace_back();
    std::optional<unsigned> memory = hierarchy.getMemory(level, operand);
    if (!memory)
      continue;
    unsigned source = hierarchy.getSource(level, operand);
    double inward = hierarchy.getReadPrice(source, operand) +
                    hierarchy.getWritePrice(*memory, operand);
    double outward = hierarchy.getWritePrice(source, operand) +
                     hierarchy.getReadPrice(*memory, operand);
    double pace = std::max(getPace(source, operand), getPace(*memory, operand));
    for (auto [each, visits] :
         llvm::zip_equal(cost, countVisits(range, use, level))) {
      double trips = operand.countTrips(visits);
      double writes = operand.isOutput ? visits : 0;
      each =
          Metrics{(trips - writes) * inward + writes * outward, trips * pace} *
          getWords(use, extents);
    }
  }
  Metrics least{kInfinity, kInfinity};
  for (Innermost innermost : getCases(range, level)) {
    Metrics sum = addUp(costs, innermost);
    least = {std::min(least.energy, sum.energy),
             std::min(least.steps, sum.steps)};
  }
  return least;
}

/// `own` has the iterations of each loop on the first processor.
std::array<Metrics, 2> TilingBound::priceDelivery(const TilingRange &range,
                                                  unsigned operand,
                                                  ArrayRef<double> own) const {
  const OperandInfo &use = uses[operand];
  unsigned level = hierarchy.getNumLevels();
  const Operand &words = problem.operands[operand];
  bool isOutput = words.isOutput;
  unsigned source = hierarchy.getSource(level, words);
  const Store &store = machine.stores[source];

  // Along each axis, the processors with tiles of their own. And the chains of
  // those that share one.
  std::array<double, 2> leaders = {1, 1};
  bool isOneChain = machine.tiers.empty() && problem.radix == kPipelineRadix;
  SmallVector<double, 8> hops;
  double longest = 1;
  double sharers = 1;
  double tiles = 1;
  double rounds = 1;
  for (auto [ranges, moves] : llvm::zip_equal(range, use.isMovedBy)) {
    int64_t extent = ranges.tiles.front().max;
    int64_t count = divideCeilSigned(extent, ranges.tiles.back().max);
    for (unsigned axis : {0, 1}) {
      double size =
          real(std::min(ranges.axes[axis].min,
                        divideCeilSigned(count, ranges.axes[1 - axis].max)));
      longest = std::max(longest, real(ranges.axes[axis].max - 1));
      if (moves)
        leaders[axis] *= size;
      else if (size > 1)
        hops.push_back(isOneChain ? size - 1 : 1);
    }
    if (moves) {
      rounds *= real(divideCeilSigned(extent, getSpan(ranges, level).max));
    } else {
      tiles *= real(count);
      sharers *= real(std::min(count, ranges.axes[0].min * ranges.axes[1].min));
    }
  }
  double way = kInfinity;
  for (Edge edge : store.edges)
    way = std::min(
        {way, leaders[getAxis(edge)], real(getSide(store.per, getAxis(edge)))});
  double hop = Estimate::getHopPrice(hierarchy, words);
  double arrival = Estimate::getArrivalPrice(hierarchy, words);
  double inward =
      hierarchy.getReadPrice(source, words) + (way + 1) / 2 * hop + arrival;
  double outward = hierarchy.getWritePrice(source, words) + (way + 1) / 2 * hop;
  double pass = hop + arrival +
                (isOutput ? Estimate::getCombiningPrice(hierarchy, words) : 0);
  double pace = machine.getStepsPerValue(words.wordBytes);

  // A chain takes as long as its tile. A sum takes a slice more for each
  // further hop, which a multicast may hide.
  double passes = 0;
  for (double each : hops)
    passes += 1 + (isOutput ? (each - 1) / longest : 0);
  passes *= pace + (isOutput ? 1 / real(machine.lanes) : 0);
  if (machine.overlaps)
    passes = 0;
  double ways = machine.isSystolic ? way : 1;

  double all = getWords(use, extents);
  double first = getWords(use, own);
  std::array<Metrics, 2> costs;
  for (auto [isMoved, cost, visits] :
       llvm::enumerate(costs, countVisits(range, use, level))) {
    double copies = std::max(visits, isMoved ? tiles : sharers);
    double trips = words.countTrips(visits);
    double writes = isOutput ? visits : 0;
    double ports = (trips - writes) * inward + writes * outward;
    double depth = rounds * (trips * ways + visits * llvm::sum_of(hops, 0.0));
    cost = {
        all * (ports + (copies - visits) * std::min(pass, ports / visits)),
        trips * std::max(first * ways * pace, all * getPace(source, words)) +
            visits * first * passes,
        depth, depth};
  }
  return costs;
}

SmallVector<Metrics, 4> TilingBound::getTotals(const TilingRange &range,
                                               const Metrics &outer) const {
  PerLoop own;
  double instances = 1;
  double load = 1;
  double processors = real(machine.grid.size());
  for (const FactorRanges &ranges : range) {
    int64_t extent = ranges.tiles.front().max;
    Interval span = getSpan(ranges, hierarchy.getNumLevels());
    int64_t tile = ranges.tiles.back().min;
    own.push_back(
        real(span.min == span.max
                 ? extent / span.min * tile + std::min(extent % span.min, tile)
                 : divideCeilSigned(extent,
                                    ranges.axes[0].max * ranges.axes[1].max)));
    instances *= real(extent);
    load *= own.back();
  }
  load = std::max(load, instances / processors);
  Metrics work{instances * hierarchy.getInstancePrice(problem),
               load * real(problem.ops) / real(machine.lanes)};
  SmallVector<std::array<Metrics, 2>, 4> costs;
  for (unsigned operand : llvm::seq(problem.operands.size()))
    costs.push_back(priceDelivery(range, operand, own));

  // Refills of a store hide behind the processors' work, unless it must wait
  // for their results.
  auto isDrained = [&](unsigned loop) {
    return hierarchy.getProcessors() == 2 && !machine.overlaps &&
           llvm::any_of(problem.operands, [&](const Operand &operand) {
             return operand.isOutput && operand.dependsOn(loop) &&
                    hierarchy.getMemory(1, operand);
           });
  };
  return llvm::map_to_vector<4>(
      getCases(range, hierarchy.getNumLevels()), [&](Innermost innermost) {
        Metrics deliveries = addUp(costs, innermost);
        Metrics inner = work + deliveries;
        if (machine.overlaps)
          inner.steps = std::max(work.steps, deliveries.steps);
        Metrics total = inner + outer;
        if (!innermost || !isDrained(*innermost))
          total.steps = std::max(inner.steps, outer.steps);
        return total;
      });
}

} // namespace mlir::grid::tiling

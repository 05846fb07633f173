//===- Relaxation.cpp - Plans copies, sums and cells together -------------===//
//
// Values interact only through the number of cells at each distance. Lagrangian
// relaxation replaces those limits by prices, under which each value's replicas
// and each sum's adds can be planned alone and exactly. Sweeps over the trees
// alternate with raising the prices of what overflows.
//
// That approaches a fractional optimum. It is rounded from the nearest level
// outward, while the prices of the farther levels tell what each choice costs.
//
//===----------------------------------------------------------------------===//

#include "Relaxation.h"

#include "../Packing.h"
#include "ReplicaPlanner.h"
#include "SumPlanner.h"
#include "gridloom/Machine/Core.h"

#include "llvm/ADT/Sequence.h"

#include <cmath>

namespace mlir::grid::core {

namespace {
class Relaxation {
public:
  Relaxation(const Program &program, Random &random);

  /// Moves the multipliers toward the optimum of the linear program. Returns an
  /// estimate of that optimum.
  double converge(int64_t numSweeps);
  /// Drives the overflow out of the nearest level. It has a single cell, so the
  /// shapes of the trees must change before it can fit.
  void clearNearest(int64_t numSweeps);
  /// Makes the levels fit one after another.
  void settle(int64_t numRounds);
  Allocation finish() const;

private:
  Cost occupy(Tree &tree);
  void replan(Tree &tree);
  void sweep(float step);
  void setDamping(float value);
  void fill(uint32_t level);

  Forest forest;
  Prices prices;
  ReplicaPlanner replicas;
  SumPlanner sums;
  Random &random;
  std::vector<uint32_t> order;
  TreePlan previous;
  float damping = 0;
  uint32_t numSettled = 0;
};
} // namespace

/// The damping starts high, which settles the prices quickly but coarsely.
static constexpr float kFirstDamping = 0.4F;
/// The step of the multipliers, for each unit of damping.
static constexpr float kStepSize = 0.7F;

/// The value after `index`, of `count` that change by equal factors.
static float interpolate(double from, double to, int64_t index, int64_t count) {
  return static_cast<float>(
      from * std::pow(to / from, static_cast<double>(index + 1) /
                                     static_cast<double>(count)));
}

/// The mean distance of the cells beyond the other levels.
static uint32_t findFarthest(const Program &program) {
  Distances distances = assignDistances(getLifetimes(program));
  return (std::max(*llvm::max_element(distances), kNumLevels) + kNumLevels) / 2;
}

Relaxation::Relaxation(const Program &program, Random &random)
    : forest(program),
      prices(forest.getNumPoints(), findFarthest(program), {kFirstDamping}),
      replicas(prices), sums(prices), random(random) {
  llvm::append_range(order, llvm::seq<uint32_t>(forest.trees.size()));
}

/// Takes the cells of a new plan. The parts of a sum were priced as if each
/// were alone, so one that meets another at its level chooses again.
Cost Relaxation::occupy(Tree &tree) {
  Cost total = 0;
  MutableArrayRef<LiveRange> ranges = tree.plan.ranges;
  for (auto [index, range] : llvm::enumerate(ranges)) {
    auto meets = [&](const LiveRange &other) {
      return other.level == range.level && std::max(other.start, range.start) <
                                               std::min(other.end, range.end);
    };
    if (tree.isSum && llvm::any_of(ranges.take_front(index), meets)) {
      LevelCosts end = prices.getRents(range.end);
      for (auto [cost, read] : llvm::zip_equal(end, prices.readCosts))
        cost += range.reads * read;
      range.level = findLeast(end, prices.getRents(range.start));
    }
    total += prices.add(range);
  }
  return total;
}

void Relaxation::replan(Tree &tree) {
  auto vacate = [&] {
    Cost total = 0;
    for (const LiveRange &range : tree.plan.ranges)
      total += prices.remove(range);
    return total;
  };
  Cost before = vacate();
  std::swap(previous, tree.plan);
  if (tree.isSum)
    sums.run(tree);
  else
    replicas.run(tree);
  // Until levels settle, the multipliers will correct a plan that is worse.
  if (occupy(tree) <= before || numSettled == 0)
    return;
  vacate();
  std::swap(previous, tree.plan);
  for (const LiveRange &range : tree.plan.ranges)
    prices.add(range);
}

void Relaxation::sweep(float step) {
  random.shuffle(order);
  for (uint32_t tree : order)
    replan(forest.trees[tree]);
  prices.update(forest.trees, step);
}

void Relaxation::setDamping(float value) {
  // More than any plan gains from a cell for a moment.
  constexpr float kSettledPenalty = 6;
  for (auto [level, rule] : llvm::enumerate(prices.rules))
    rule = level < numSettled ? Prices::Rule{0, kSettledPenalty, true}
                              : Prices::Rule{value};
}

double Relaxation::converge(int64_t numSweeps) {
  double total = 0;
  int64_t numAveraged = (numSweeps + 3) / 4;
  for (int64_t index : llvm::seq(numSweeps)) {
    damping = interpolate(kFirstDamping, 0.15 / std::sqrt(numSweeps), index,
                          numSweeps);
    setDamping(damping);
    sweep(kStepSize * damping);
    if (index + numAveraged < numSweeps)
      continue;
    // Vacancy shows that the prices have overshot, and is no saving.
    total += std::max(0.0, prices.getImbalance());
    for (const Tree &tree : forest.trees)
      for (const LiveRange &range : tree.plan.ranges)
        total += static_cast<double>(range.reads) *
                 prices.readCosts[range.level] / kUnitCost;
  }
  return total / static_cast<double>(numAveraged);
}

void Relaxation::clearNearest(int64_t numSweeps) {
  for (int64_t index : llvm::seq(numSweeps)) {
    prices.rules.front().penalty = interpolate(0.03, 3, index, numSweeps);
    sweep(kStepSize * damping);
  }
}

/// Gives a settled level the ranges that would pay most at an unsettled one.
void Relaxation::fill(uint32_t level) {
  // A range keeps its level unless another is clearly cheaper.
  constexpr Cost kInertia = kUnitCost / 64;
  std::vector<LiveRange *> ranges;
  std::vector<WeightedInterval> intervals;
  for (Tree &tree : forest.trees)
    for (LiveRange &range : tree.plan.ranges) {
      if (range.start == range.end ||
          (range.level != level && range.level < numSettled))
        continue;
      Cost reads = range.reads;
      LevelCosts start = prices.getRents(range.start);
      LevelCosts end = prices.getRents(range.end);
      for (uint32_t other : llvm::seq(kNumLevels))
        end[other] +=
            other < numSettled ? kProhibitive : reads * prices.readCosts[other];
      if (range.level == level)
        range.level = findLeast(end, start);
      else
        end[range.level] -= kInertia;
      ranges.push_back(&range);
      intervals.push_back(
          {range.start, range.end,
           static_cast<int64_t>(getLeast(end, start) -
                                reads * prices.readCosts[level])});
    }
  BitVector chosen = packIntervals(intervals, countCellsAt(level + 1));
  for (unsigned index : chosen.set_bits())
    ranges[index]->level = level;
}

void Relaxation::settle(int64_t numRounds) {
  // The settled levels that still trade with the unsettled ones.
  constexpr uint32_t kNumRecent = 3;
  auto hasUnsettled = [&](const Tree &tree) {
    return llvm::any_of(tree.plan.ranges, [&](const LiveRange &range) {
      return range.level >= numSettled && range.start < range.end;
    });
  };
  // Rules take effect at the next update, which also ends each sweep. `fill`
  // needs the multipliers alone.
  setDamping(0);
  prices.update(forest.trees, 0);
  while (numSettled + 1 < kNumLevels &&
         llvm::any_of(forest.trees, hasUnsettled)) {
    fill(numSettled++);
    for (int64_t round = 0; round < numRounds; ++round) {
      setDamping(damping);
      prices.update(forest.trees, 0);
      setDamping(0);
      sweep(kStepSize * damping);
      for (uint32_t level : llvm::seq(numSettled))
        if (level + kNumRecent >= numSettled || prices.overflows(level))
          fill(level);
    }
  }
}

Allocation Relaxation::finish() const {
  Allocation result = forest.assemble();
  std::vector<Lifetime> lifetimes = getLifetimes(result.program);
  std::vector<Lifetime> far = lifetimes;
  for (auto [lifetime, distance] : llvm::zip_equal(far, result.distances))
    if (distance < kNumLevels)
      lifetime = {};
  for (auto [distance, assigned] :
       llvm::zip_equal(result.distances, assignDistances(far, kNumLevels)))
    distance = std::max(distance, assigned);
  // Copies that trade places within a phase can overflow for a moment.
  result.distances = assignCells(lifetimes, result.distances);
  for (uint32_t &cell : result.distances)
    cell = getDistance(cell);
  return result;
}

Allocation allocateByRelaxation(const Program &program, int64_t numSweeps,
                                Random &random) {
  Relaxation relaxation(program, random);
  relaxation.converge(numSweeps * 5 / 8);
  relaxation.clearNearest(numSweeps / 8);
  relaxation.settle(llvm::divideCeilSigned(numSweeps / 4, kNumLevels));
  return relaxation.finish();
}

double estimateByRelaxation(const Program &program, Random &random) {
  // Enough to rank programs, though the prices are still too low.
  constexpr int64_t kSweeps = 12;
  return Relaxation(program, random).converge(kSweeps);
}

} // namespace mlir::grid::core

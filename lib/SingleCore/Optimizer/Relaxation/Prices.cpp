//===- Prices.cpp - What a cell costs at each moment ----------------------===//

#include "Prices.h"

#include "llvm/ADT/Sequence.h"

namespace mlir::grid::core {

void Prices::Limits::append(Point point, int32_t excess, float multiplier) {
  points.push_back(point);
  excesses.push_back(excess);
  multipliers.push_back(multiplier);
}

void Prices::Limits::clear() {
  points.clear();
  excesses.clear();
  multipliers.clear();
}

Cost Prices::Limits::getPrice(size_t limit, int32_t excess) const {
  auto over = static_cast<float>(excess);
  return static_cast<int32_t>(
      static_cast<float>(kUnitCost) *
      (std::max(0.0F, multipliers[limit] + rule.damping * (over + 0.5F)) +
       rule.penalty * std::max(0.0F, over + 1)));
}

void Prices::Limits::reprice(size_t first, size_t end) {
  for (size_t block = first / kBlock; block * kBlock < end; ++block) {
    Cost total = 0;
    for (size_t limit = block * kBlock; limit < (block + 1) * kBlock; ++limit) {
      rentsInBlock[limit] = total;
      total += limit < points.size() ? getPrice(limit, excesses[limit]) : 0;
    }
    blockTotals[block] = total;
  }
  constexpr size_t kBlocks = kGroup / kBlock;
  size_t group = first / kGroup;
  Cost change = 0;
  for (; group * kGroup < end; ++group) {
    Cost total = 0;
    for (size_t block : llvm::seq(group * kBlocks, (group + 1) * kBlocks))
      rentsInGroup[block] = std::exchange(total, total + blockTotals[block]);
    change = groupRents[group] + total - groupRents[group + 1];
    groupRents[group + 1] += change;
  }
  for (Cost &rent : llvm::drop_begin(groupRents, group + 1))
    rent += change;
}

Prices::Prices(Point numPoints, uint32_t farthest, Rule rule)
    : ranks(numPoints + 1) {
  rules.fill(rule);
  for (uint32_t level : llvm::seq(kNumLevels))
    readCosts[level] = kUnitCost * (level + 1);
  readCosts.back() = kUnitCost * farthest;
  // Without any limits, the first plans would all take the nearest cell.
  // Farther ranges are longer, so fewer limits catch them.
  for (uint32_t level : llvm::seq(kNumLevels - 1)) {
    Point spacing = kNumPhases * (1 + std::min(level * level * level / 10,
                                               numPoints / kNumPhases / 16));
    for (Point point = kLoaded; point < numPoints; point += spacing)
      levels[level].append(point, -countCellsAt(level + 1), 0);
  }
  index();
}

void Prices::index() {
  std::ranges::fill(ranks, std::array<uint32_t, kNumLevels>());
  for (auto [level, limits] : llvm::enumerate(levels)) {
    for (Point point : limits.points)
      ranks[point + 1][level] = 1;
    limits.rule = rules[level];
    size_t numGroups = limits.points.size() / Limits::kGroup + 1;
    limits.rentsInBlock.assign(numGroups * Limits::kGroup, 0);
    limits.blockTotals.assign(numGroups * Limits::kGroup / Limits::kBlock, 0);
    limits.rentsInGroup = limits.blockTotals;
    limits.groupRents.assign(numGroups + 1, 0);
    limits.reprice(0, limits.points.size());
  }
  for (size_t point = 1; point < ranks.size(); ++point)
    for (uint32_t level = 0; level < kNumLevels; ++level)
      ranks[point][level] += ranks[point - 1][level];
}

Cost Prices::getSurcharge(uint32_t level, Point point) const {
  if (countCellsAt(level + 1) == 1)
    return kProhibitive;
  uint32_t limit = ranks[point][level];
  if (limit == ranks[point + 1][level])
    return 0;
  const Limits &limits = levels[level];
  return limits.getPrice(limit, limits.excesses[limit] + 1) -
         limits.getPrice(limit, limits.excesses[limit]);
}

Cost Prices::getCost(const LiveRange &range) const {
  const Limits &limits = levels[range.level];
  return range.reads * readCosts[range.level] +
         limits.getRent(ranks[range.end][range.level]) -
         limits.getRent(ranks[range.start][range.level]);
}

void Prices::occupy(const LiveRange &range, int32_t count) {
  Limits &limits = levels[range.level];
  uint32_t first = ranks[range.start][range.level];
  uint32_t end = ranks[range.end][range.level];
  if (first == end)
    return;
  for (uint32_t limit : llvm::seq(first, end))
    limits.excesses[limit] += count;
  limits.reprice(first, end);
}

Cost Prices::add(const LiveRange &range) {
  Cost cost = getCost(range);
  occupy(range, 1);
  return cost;
}

Cost Prices::remove(const LiveRange &range) {
  occupy(range, -1);
  return getCost(range);
}

/// Drops the limits that are slack and free, and adds one at each tight peak
/// that has none.
void Prices::review(uint32_t level, float step) {
  Limits &limits = levels[level];
  std::swap(limits, previous);
  limits.clear();
  size_t limit = 0;
  int32_t excess = -countCellsAt(level + 1);
  bool isRising = false;
  for (unsigned point : eventful[level].set_bits()) {
    auto [starts, ends] = std::exchange(turnovers[level][point], {});
    if (ends > 0 && std::exchange(isRising, false) && excess >= 0)
      limits.append(point - 1, excess, step * static_cast<float>(excess));
    excess += starts - ends;
    if (rules[level].isSettled) {
      limits.append(point, excess, 0);
      continue;
    }
    isRising |= starts > 0;
    if (limit == previous.points.size() || previous.points[limit] != point)
      continue;
    float multiplier = std::max(0.0F, previous.multipliers[limit++] +
                                          step * static_cast<float>(excess));
    if (multiplier > 0 || excess >= 0) {
      limits.append(point, excess, multiplier);
      isRising = false;
    }
  }
}

void Prices::update(ArrayRef<Tree> trees, float step) {
  for (uint32_t level : llvm::seq(kNumLevels - 1)) {
    eventful[level] = BitVector(ranks.size() - 1, rules[level].isSettled);
    turnovers[level].resize(ranks.size() - 1);
    for (Point point : levels[level].points)
      eventful[level].set(point);
  }
  for (const Tree &tree : trees)
    for (const LiveRange &range : tree.plan.ranges) {
      if (range.start == range.end || range.level == kNumLevels - 1)
        continue;
      ++turnovers[range.level][range.start].starts;
      ++turnovers[range.level][range.end].ends;
      eventful[range.level].set(range.start).set(range.end);
    }
  for (uint32_t level : llvm::seq(kNumLevels - 1))
    review(level, step);
  index();
}

bool Prices::overflows(uint32_t level) const {
  return llvm::any_of(levels[level].excesses,
                      [](int32_t excess) { return excess > 0; });
}

double Prices::getImbalance() const {
  double total = 0;
  for (const Limits &limits : levels)
    for (auto [multiplier, excess] :
         llvm::zip_equal(limits.multipliers, limits.excesses))
      total += double{multiplier} * excess;
  return total;
}

} // namespace mlir::grid::core

//===- Prices.h - What a cell costs at each moment --------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_PRICES_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_PRICES_H

#include "Forest.h"

#include "llvm/ADT/BitVector.h"

#include <algorithm>
#include <limits>

namespace mlir::grid::core {

/// The last level stands for all farther distances, and has no limit.
inline constexpr uint32_t kNumLevels = 32;

/// Energy, in small units. Plans are traced back by comparing these, so they
/// are whole numbers, whose sums are exact.
using Cost = double;
inline constexpr Cost kUnitCost = 1024;
inline constexpr Cost kProhibitive = 1e12;
using LevelCosts = std::array<Cost, kNumLevels>;

/// The least of `ends - starts` over the levels, and the level that has it.
inline Cost getLeast(const LevelCosts &ends, const LevelCosts &starts) {
  // Separate minima, so that the loop is vectorised.
  std::array<Cost, 8> least;
  least.fill(std::numeric_limits<Cost>::max());
  for (uint32_t first = 0; first < kNumLevels; first += least.size())
    for (uint32_t lane = 0; lane < least.size(); ++lane)
      least[lane] =
          std::min(ends[first + lane] - starts[first + lane], least[lane]);
  return std::ranges::min(least);
}
inline uint32_t findLeast(const LevelCosts &ends, const LevelCosts &starts) {
  Cost least = getLeast(ends, starts);
  uint32_t level = 0;
  while (ends[level] - starts[level] != least)
    ++level;
  return level;
}

/// The augmented Lagrangian of the limits on live values. A limit applies to
/// one level at one point, and is priced only while it is tight or has a
/// multiplier.
class Prices {
public:
  /// How a level charges for crowding, beyond its multipliers.
  struct Rule {
    /// The factor of the square of a limit's excess.
    float damping = 0;
    /// The charge for each value beyond a limit.
    float penalty = 0;
    /// A settled level has no multipliers, and checks every point.
    bool isSettled = false;
  };

  /// `farthest` is the distance at which the last level is read.
  Prices(Point numPoints, uint32_t farthest, Rule rule);

  /// The rent of one more cell at each level, from the start up to `point`. A
  /// range pays the difference between its end's and its start's.
  LevelCosts getRents(Point point) const {
    LevelCosts rents;
    for (uint32_t level = 0; level < kNumLevels; ++level)
      rents[level] = levels[level].getRent(ranks[point][level]);
    return rents;
  }
  /// How much more a second cell at `point` costs than the first.
  Cost getSurcharge(uint32_t level, Point point) const;
  /// These take or vacate a cell, and return its rent and reads.
  Cost add(const LiveRange &range);
  Cost remove(const LiveRange &range);

  /// Counts the ranges anew, raises each multiplier by `step` times its limit's
  /// excess, and applies `rules`.
  void update(ArrayRef<Tree> trees, float step);
  bool overflows(uint32_t level) const;
  /// What the multipliers charge for all excess, less all vacancy.
  double getImbalance() const;

  LevelCosts readCosts;
  std::array<Rule, kNumLevels> rules;

private:
  /// The limits of a level, in time order.
  struct Limits {
    /// The prices are summed by blocks of limits and by groups of blocks, so
    /// that a change touches few sums.
    static constexpr size_t kBlock = 8;
    static constexpr size_t kGroup = 32 * kBlock;

    void append(Point point, int32_t excess, float multiplier);
    void clear();
    Cost getPrice(size_t limit, int32_t excess) const;
    /// The total price of the limits before `limit`.
    Cost getRent(size_t limit) const {
      return groupRents[limit / kGroup] + rentsInGroup[limit / kBlock] +
             rentsInBlock[limit];
    }
    void reprice(size_t first, size_t end);

    Rule rule;
    std::vector<Point> points;
    std::vector<int32_t> excesses;
    std::vector<float> multipliers;
    std::vector<Cost> rentsInBlock;
    std::vector<Cost> blockTotals;
    std::vector<Cost> rentsInGroup;
    std::vector<Cost> groupRents;
  };
  /// How many ranges start and end at a point.
  struct Turnover {
    int32_t starts = 0;
    int32_t ends = 0;
  };

  void review(uint32_t level, float step);
  void index();
  Cost getCost(const LiveRange &range) const;
  void occupy(const LiveRange &range, int32_t count);

  std::array<Limits, kNumLevels> levels;
  /// For each point and level, the number of earlier limits.
  std::vector<std::array<uint32_t, kNumLevels>> ranks;

  /// Scratch space of `update`. A point is eventful if it has turnover or a
  /// limit.
  std::array<std::vector<Turnover>, kNumLevels> turnovers;
  std::array<BitVector, kNumLevels> eventful;
  Limits previous;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_PRICES_H

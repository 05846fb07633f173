//===- PackingTest.cpp - Packing intervals, against trying everything -----===//

#include "../../../lib/SingleCore/Optimizer/Packing.h"

#include "../../../lib/SingleCore/Optimizer/Random.h"

#include "llvm/ADT/Sequence.h"

#include <gtest/gtest.h>

namespace mlir::grid::core {

static constexpr uint32_t kNumTimes = 12;

/// The weight of a subset, unless it or its complement overflows.
static std::optional<int64_t> weighSubset(ArrayRef<WeightedInterval> intervals,
                                          uint32_t subset,
                                          std::array<int32_t, 2> cells) {
  std::vector free(kNumTimes, cells);
  int64_t weight = 0;
  for (auto [index, interval] : llvm::enumerate(intervals)) {
    bool isChosen = (subset >> index) % 2 == 1;
    weight += isChosen ? interval.weight : 0;
    for (uint32_t time : llvm::seq(interval.start, interval.end))
      if (--free[time][isChosen ? 0 : 1] < 0)
        return std::nullopt;
  }
  return weight;
}

TEST(Packing, FindsTheHeaviestSubsetThatFits) {
  Random random(1);
  int numFeasible = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::vector<WeightedInterval> intervals(random.below(10));
    for (auto &[start, end, weight] : intervals) {
      start = random.below(kNumTimes);
      end = start + 1 + random.below(kNumTimes - start);
      weight = int64_t{random.below(12)} - 3;
    }
    std::array cells = {static_cast<int32_t>(1 + random.below(3)),
                        random.flip() ? INT32_MAX : 2};
    std::optional<int64_t> best;
    for (uint32_t subset : llvm::seq(1U << intervals.size()))
      best = std::max(best, weighSubset(intervals, subset, cells));
    if (!best)
      continue;
    ++numFeasible;
    BitVector chosen = packIntervals(intervals, cells[0], cells[1]);
    uint32_t subset = 0;
    for (unsigned index : chosen.set_bits())
      subset |= 1U << index;
    EXPECT_EQ(weighSubset(intervals, subset, cells), best) << trial;
  }
  EXPECT_GT(numFeasible, 300);
}

} // namespace mlir::grid::core

//===- HiddenSteps.cpp - Transfers that hide behind other work ------------===//
//
// Rounds are no barriers. A store is refilled while the processors work on the
// last tiles that it gave them. And the far end of a multicast may lag for
// good, as long as the store that serves it next does not hold up the near end.
//
// A write-back ends both, since its store waits for all processors.
//
//===----------------------------------------------------------------------===//

#include "HiddenSteps.h"

namespace mlir::grid::tiling {

/// What is hidden where the movements from `depth` inward run.
static double countHiddenAt(const ReusePlan &plan, ArrayRef<VisitSteps> visits,
                            double round, unsigned depth) {
  std::optional<unsigned> drained;
  const VisitSteps *last = nullptr;
  unsigned numInputs = 0;
  double passing = 0;
  for (auto [movement, steps] : llvm::zip_equal(plan.movements, visits)) {
    if (movement.depth < depth || !plan.reachesProcessors(movement))
      continue;
    if (plan.getOperand(movement).isOutput) {
      drained = movement.source;
      continue;
    }
    ++numInputs;
    passing += steps.passing;
    last = &steps;
  }

  double lags = 0;
  double refills = 0;
  for (auto [movement, steps] : llvm::zip_equal(plan.movements, visits)) {
    if (movement.depth < depth)
      continue;
    if (!plan.reachesProcessors(movement))
      refills += movement.memory == drained ? 0 : steps.source;
    else if (numInputs == 1)
      lags += steps.lag;
    else
      lags += std::min(steps.lag,
                       passing - steps.passing + (&steps == last ? 0 : round));
  }
  return (drained ? 0 : lags) +
         std::min(refills, round + (last ? last->passing : 0));
}

double countHiddenSteps(const ReusePlan &plan, ArrayRef<VisitSteps> visits,
                        double round) {
  double hidden = 0;
  // The first visit has nothing to hide behind.
  for (double outer = 1; true;) {
    std::optional<size_t> next;
    for (auto [index, steps] : llvm::enumerate(visits))
      if (steps.count > outer && (!next || steps.count < visits[*next].count))
        next = index;
    if (!next)
      return hidden;
    double count = visits[*next].count;
    hidden += (count - std::exchange(outer, count)) *
              countHiddenAt(plan, visits, round, plan.movements[*next].depth);
  }
}

} // namespace mlir::grid::tiling

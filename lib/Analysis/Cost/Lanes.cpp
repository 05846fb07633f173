//===- Lanes.cpp - The steps of operations on lanes -----------------------===//

#include "Interpreter.h"

namespace mlir::grid::cost {

// The iterations run in lockstep, so the first gives the steps of them all.
LogicalResult Interpreter::runOnLanes(const Loop &loop, Progression values,
                                      Tally &tally) {
  if (values.count > 0 && !llvm::is_contained(laneTrips, 0)) {
    SmallVector<int64_t, 4> initial = read(loop.carried);
    Tally first;
    laneTrips.push_back(values.count);
    LogicalResult result = walk(loop, values.slice(0, 1), first);
    laneTrips.pop_back();
    if (failed(result) || failed(checkFits(tally.addSteps(first.steps))))
      return failure();
    // An enclosing lane loop is also running its first iteration, and needs
    // only the steps.
    if (!laneTrips.empty() && loop.carried.empty())
      return success();
    for (auto [slot, value] : llvm::zip_equal(loop.carried, initial))
      slots[slot] = value;
  }
  laneTrips.push_back(0);
  LogicalResult result = sum(loop, values, tally);
  laneTrips.pop_back();
  return result;
}

int64_t Work::countIssueSteps(ArrayRef<int64_t> trips, int64_t lanes) const {
  int64_t width = llvm::product_of(trips);
  int64_t terms = 1;
  for (unsigned depth : reducedLoops)
    terms *= trips[depth];
  int64_t partials =
      std::min(terms, llvm::divideCeilSigned(lanes, width / terms));
  return llvm::divideCeilSigned(width, lanes) + llvm::Log2_64_Ceil(partials);
}

LogicalResult Interpreter::issue(const Work &work, Tally &tally) const {
  int64_t width = 1;
  for (int64_t trips : laneTrips)
    if (llvm::MulOverflow(width, trips, width))
      return failure();
  if (width == 0)
    return success();
  int64_t steps = work.countIssueSteps(laneTrips, pricing.machine.lanes);
  return failure(llvm::MulOverflow(steps, work.issued, steps) ||
                 failed(tally.addSteps(steps)));
}

} // namespace mlir::grid::cost

//===- Loops.cpp - Walks loops, or sums them in closed form ---------------===//

#include "Interpreter.h"
#include "Scalars.h"

#include <numeric>

namespace mlir::grid::cost {

/// The most iterations of one `scf.while`, whose end cannot be foreseen.
static constexpr int64_t kMaxWhileTrips = int64_t{1} << 24;
/// Loops no longer than this are cheaper to walk than to plan or look up.
static constexpr int64_t kShortLoop = 4;
static constexpr size_t kMaxCachedSums = 1 << 12;

LogicalResult Interpreter::run(const While &loop, Tally &tally) {
  for (int64_t trips = 0; trips <= kMaxWhileTrips; ++trips) {
    if (failed(chargeVisits(loop.op, 1)) || failed(run(loop.before, tally)))
      return failure();
    if (slots[loop.condition] == 0)
      return success();
    if (failed(run(loop.after, tally)))
      return failure();
  }
  return exceedLimit(loop.op,
                     "this loop has not ended after " + Twine(kMaxWhileTrips) +
                         " iterations; if it does end, write it as 'scf.for'");
}

LogicalResult Interpreter::run(const Loop &loop, Tally &tally) {
  int64_t lower = slots[loop.lower];
  int64_t step = slots[loop.step];
  if (step < 1)
    return fault(loop.op,
                 "expected a loop's step to be at least 1, but it is " +
                     Twine(step));
  std::optional<int64_t> trips = countTrips(lower, slots[loop.upper], step);
  if (!trips)
    return exceedLimit(loop.op,
                       "the trip count of this loop does not fit in 64 "
                       "bits; use a smaller problem");
  Progression values{lower, static_cast<uint64_t>(step), *trips};
  return loop.isLaneLoop ? runOnLanes(loop, values, tally)
                         : sum(loop, values, tally);
}

LogicalResult Interpreter::sum(const Loop &loop, Progression values,
                               Tally &tally) {
  bool isInvariant = loop.plan.kind == LoopPlan::Kind::Invariant;
  if (values.count > 1 && isInvariant && !loop.holdsRounds) {
    Tally once;
    if (failed(run(loop.body, once)))
      return failure();
    return checkFits(tally.add(once, values.count));
  }
  if (values.count <= kShortLoop || !loop.carried.empty())
    return walk(loop, values, tally);
  if (dryRun)
    return failure();
  if (loop.plan.kind == LoopPlan::Kind::Runs)
    return findRuns(loop, values, [&](Progression run, const auto &) {
      return repeatRounds(loop, run);
    });
  if (loop.holdsRounds)
    return isInvariant ? repeatRounds(loop, values)
                       : repeatEqualCosts(loop, values);
  if (loop.plan.kind == LoopPlan::Kind::Piecewise)
    return sumPieces(loop, values, tally);
  return walkCached(loop, values, tally);
}

LogicalResult Interpreter::walk(const Loop &loop, Progression values,
                                Tally &tally) {
  if (failed(chargeVisits(loop.op, values.count)))
    return failure();
  for (int64_t k = 0; k < values.count; ++k) {
    slots[loop.variable] = values[k];
    if (failed(run(loop.body, tally)))
      return failure();
  }
  return success();
}

/// Walks a loop once for each value of its inputs. Nested loops that do not
/// depend on each other then take the sum of their trip counts to analyse, not
/// the product, even if they are not affine.
LogicalResult Interpreter::walkCached(const Loop &loop, Progression values,
                                      Tally &tally) {
  std::pair key(&loop, read(loop.plan.inputs));
  key.second.append(laneTrips);
  if (auto found = cachedSums.find(key); found != cachedSums.end()) {
    wraps += found->second.wraps;
    return checkFits(tally.add(found->second.tally));
  }
  int64_t wrapsBefore = wraps;
  Tally whole;
  if (failed(walk(loop, values, whole)))
    return failure();
  if (cachedSums.size() < kMaxCachedSums)
    cachedSums[key] = {whole, wraps == wrapsBefore ? 0 : 1};
  return checkFits(tally.add(whole));
}

LogicalResult Interpreter::sumPieces(const Loop &loop, Progression values,
                                     Tally &tally) {
  // A root that falls on an iteration makes that one a piece of its own.
  SmallVector<int64_t> ends = {0, values.count};
  int64_t step = slots[loop.step];
  slots[loop.variable] = values.first;
  for (const LinearForm &cut : loop.plan.cuts) {
    DynamicAPInt height(0);
    for (const auto &[slot, factor] : cut)
      height += factor * slots[slot];
    DynamicAPInt slope = cut.at(loop.variable) * step;
    for (const DynamicAPInt &end :
         {ceilDiv(-height, slope), floorDiv(-height, slope) + 1})
      if (end > 0 && end < values.count)
        ends.push_back(static_cast<int64_t>(end));
  }
  llvm::sort(ends);

  int64_t period = loop.plan.period / std::gcd(loop.plan.period, step);
  for (auto [begin, end] : llvm::zip(ends, llvm::drop_begin(ends)))
    for (int64_t k = 0; k < std::min(period, end - begin); ++k)
      if (failed(
              sumPolynomial(loop, values.slice(begin + k, end, period), tally)))
        return failure();
  return success();
}

LogicalResult Interpreter::sumPolynomial(const Loop &loop, Progression values,
                                         Tally &tally) {
  int64_t numSamples = loop.plan.degree + 1;
  int64_t last = values.count - 1;
  if (last <= numSamples)
    return walk(loop, values, tally);

  int64_t wrapsBefore = wraps;
  SmallVector<Tally, 3> samples(numSamples);
  for (int64_t k = 0; k < numSamples; ++k)
    if (failed(walk(loop, values.slice(k, k + 1), samples[k])))
      return failure();
  // A linear value that wraps at neither end does not wrap in between.
  if (failed(walk(loop, values.slice(last, last + 1), tally)))
    return failure();
  if (wraps == wrapsBefore)
    return checkFits(tally.addSeries(samples, last));
  if (failed(checkFits(tally.addSeries(samples, numSamples))))
    return failure();
  return walk(loop, values.slice(numSamples, last), tally);
}

} // namespace mlir::grid::cost

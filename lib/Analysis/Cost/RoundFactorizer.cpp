//===- RoundFactorizer.cpp - The cost of a round, as products -------------===//

#include "RoundFactorizer.h"

#include "Scalars.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::grid::cost {

/// Multiplies each weight by `getFactor(values, k)`, which gets the values of
/// `operands` and is negative to give up.
template <typename Factor>
LogicalResult RoundFactorizer::scale(ActiveSet &active, ArrayRef<Slot> operands,
                                     Factor getFactor) {
  Axes axes = tables.getAxes(operands);
  if (axes == kBoth)
    return failure();
  std::array<Tables::Values, 3> values{};
  for (auto [slot, each] : llvm::zip(operands, values))
    each = tables.getValues(slot);
  if (axes == kNeither) {
    int64_t factor = getFactor(values, 0);
    return failure(factor < 0 ||
                   llvm::MulOverflow(active.times, factor, active.times));
  }
  Side &side = active.sides[axes - kRow];
  auto *weights = scratch.Allocate<int64_t>(side.end);
  for (int64_t k = side.begin; k < side.end; ++k) {
    int64_t factor = getFactor(values, k);
    if (factor < 0 || llvm::MulOverflow(side.weights ? side.weights[k] : 1,
                                        factor, weights[k]))
      return failure();
  }
  side.weights = weights;
  while (side.begin < side.end && weights[side.begin] == 0)
    ++side.begin;
  return success();
}

LogicalResult RoundFactorizer::add(Product product, const ActiveSet &active,
                                   ArrayRef<Slot> target) {
  uint64_t total = active.times;
  int64_t hops = 0;
  for (auto [axis, lines] :
       {std::pair(0, &product.rows), std::pair(1, &product.cols)}) {
    Side side = active.sides[axis];
    Progression places = box[axis];
    int64_t extent = axis == 0 ? machine.grid.rows : machine.grid.cols;
    uint64_t times = axis == 0 ? active.times : 1;
    Tables::Values targets = tables.getValues(
        target.empty() ? round.axes[axis].variable : target[axis]);
    uint64_t sum = 0;
    int64_t farthest = 0;
    lines->reserve(side.end - side.begin);
    for (int64_t k = side.begin; k < side.end; ++k) {
      uint64_t weight = side.weights ? side.weights[k] : 1;
      if (weight == 0)
        continue;
      if (targets[k] < 0 || targets[k] >= extent)
        return failure();
      lines->push_back({static_cast<int32_t>(places[k]),
                        static_cast<int32_t>(targets[k]),
                        static_cast<int64_t>(weight * times)});
      sum = llvm::SaturatingAdd(sum, weight);
      farthest = std::max(farthest, lines->back().getHops());
    }
    total = llvm::SaturatingMultiply(total, sum);
    hops += farthest;
  }
  if (!llvm::isUInt<62>(total) || (machine.isSystolic && hops > 1))
    return failure();
  if (machine.isSystolic && product.send &&
      !pricing.getFlows()[product.flow.value_or(0)].isBetweenProcessors()) {
    product.forEach([&](Point issuer, Point end, int64_t) {
      hops = std::max(hops, pricing
                                .getPath(product.flow.value_or(0), issuer,
                                         machine.grid.indexOf(end))
                                .hops);
    });
    if (hops > 1)
      return failure();
  }
  products.push_back(std::move(product));
  return success();
}

// A processor's steps in a round are capped at its operations. That cap applies
// to its total and not to one product, so this fails wherever the cap could
// matter.
LogicalResult RoundFactorizer::run(const Work &work, ActiveSet active) {
  Product product;
  if (machine.lanes > 1) {
    // The weights of a round's processors hold the trips as factors.
    int64_t width = 1;
    for (int64_t trips : laneTrips)
      if (llvm::MulOverflow(width, trips, width))
        return failure();
    product.opsAndSteps = {width,
                           work.countIssueSteps(laneTrips, machine.lanes)};
    if (work.issued != work.amount || product.opsAndSteps.second > width)
      return failure();
  }
  return failure(llvm::MulOverflow(active.times, work.amount, active.times) ||
                 failed(add(std::move(product), active, {})));
}

LogicalResult RoundFactorizer::run(const CountAccess &access,
                                   const ActiveSet &active) {
  return add({access.flow}, active, {});
}

LogicalResult RoundFactorizer::run(const Send &send, ActiveSet active) {
  if (send.unknown || send.curve != Curve::None ||
      (!send.target.empty() &&
       ((tables.getAxes(send.target[0]) & kColumn) != 0 ||
        (tables.getAxes(send.target[1]) & kRow) != 0)))
    return failure();
  for (Slot size : send.sizes) {
    if (failed(scale(active, size, [](const auto &values, int64_t k) {
          return std::max<int64_t>(values[0][k], 0);
        })))
      return failure();
    if (active.empty())
      return success();
  }
  return add({send.flow, send.op}, active, send.target);
}

LogicalResult RoundFactorizer::run(const Branch &branch,
                                   const ActiveSet &active) {
  Axes axes = tables.getAxes(branch.condition);
  if (axes == kNeither)
    return run(tables.getValues(branch.condition)[0] != 0 ? branch.whenTrue
                                                          : branch.whenFalse,
               active);
  if (auto span = axes != kBoth && branch.whenFalse.empty()
                      ? tables.solve(branch.condition)
                      : std::nullopt) {
    ActiveSet inside = active;
    Side &side = inside.sides[axes - kRow];
    side.begin = std::max(side.begin, span->first);
    side.end = std::min(side.end, span->second);
    return run(branch.whenTrue, inside);
  }
  for (bool holds : {true, false}) {
    const Code &code = holds ? branch.whenTrue : branch.whenFalse;
    ActiveSet inside = active;
    auto getFactor = [&](const auto &values, int64_t k) {
      return (values[0][k] != 0) == holds ? 1 : 0;
    };
    if (!code.empty() && (failed(scale(inside, branch.condition, getFactor)) ||
                          failed(run(code, inside))))
      return failure();
  }
  return success();
}

/// Negative if the loop has a fault.
static int64_t getTrips(const std::array<Tables::Values, 3> &bounds,
                        int64_t k) {
  auto [lower, upper, step] = bounds;
  return step[k] < 1 ? -1
                     : countTrips(lower[k], upper[k], step[k]).value_or(-1);
}

/// Runs the body once for each number of trips that some processor has.
LogicalResult RoundFactorizer::runOnLanes(const Loop &loop,
                                          const ActiveSet &active) {
  constexpr size_t kMaxKinds = 4;
  std::array bounds = {loop.lower, loop.upper, loop.step};
  llvm::SmallSetVector<int64_t, kMaxKinds> kinds;
  ActiveSet all = active;
  if (failed(scale(all, bounds, [&](const auto &values, int64_t k) {
        kinds.insert(getTrips(values, k));
        return kinds.size() > kMaxKinds || kinds.back() < 0 ? -1 : 1;
      })))
    return failure();
  return success(llvm::all_of(kinds, [&](int64_t trips) {
    ActiveSet some = active;
    laneTrips.push_back(trips);
    bool isRun =
        succeeded(scale(some, bounds,
                        [&](const auto &values, int64_t k) {
                          return getTrips(values, k) == trips ? trips : 0;
                        })) &&
        succeeded(run(loop.body, some));
    laneTrips.pop_back();
    return isRun;
  }));
}

LogicalResult RoundFactorizer::run(const Loop &loop, ActiveSet active) {
  if (loop.plan.kind != LoopPlan::Kind::Invariant)
    return failure();
  if (loop.isLaneLoop)
    return runOnLanes(loop, active);
  return failure(
      failed(scale(active, {loop.lower, loop.upper, loop.step}, getTrips)) ||
      failed(run(loop.body, active)));
}

LogicalResult RoundFactorizer::run(const Code &code, const ActiveSet &active) {
  if (active.empty())
    return success();
  for (const Instruction &instruction : code)
    if (!std::holds_alternative<Compute>(instruction.value) &&
        failed(std::visit([&](const auto &value) { return run(value, active); },
                          instruction.value)))
      return failure();
  return success();
}

FailureOr<std::vector<Product>>
RoundFactorizer::factorize(ArrayRef<Progression> newBox) {
  if (runsToSkip > 0) {
    --runsToSkip;
    return failure();
  }
  box = newBox;
  tables.setBox(box);
  scratch.Reset();
  products.clear();
  ActiveSet all{{Side{0, box[0].count}, Side{0, box[1].count}}};
  if (failed(run(round.axes[0].body, all)) ||
      failed(run(round.axes[1].body, all))) {
    runsToSkip = failures++;
    return failure();
  }
  failures = 0;
  return std::move(products);
}

} // namespace mlir::grid::cost

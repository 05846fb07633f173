//===- Separator.cpp - The cost of a round, as products -------------------===//

#include "Separator.h"

#include "Scalars.h"

namespace mlir::grid::cost {

/// Multiplies each weight by `getFactor(values, k)`, which gets the values of
/// `operands` and is negative to give up.
template <typename Factor>
LogicalResult Separator::scale(Reach &reach, ArrayRef<Slot> operands,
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
                   llvm::MulOverflow(reach.times, factor, reach.times));
  }
  Side &side = reach.sides[axes - kRow];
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

LogicalResult Separator::add(Product product, const Reach &reach,
                             ArrayRef<Slot> target) {
  uint64_t total = reach.times;
  int64_t hops = 0;
  for (auto [axis, lines] :
       {std::pair(0, &product.rows), std::pair(1, &product.cols)}) {
    Side side = reach.sides[axis];
    Progression places = box[axis];
    int64_t extent = axis == 0 ? machine.grid.rows : machine.grid.cols;
    uint64_t times = axis == 0 ? reach.times : 1;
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
  products.push_back(std::move(product));
  return success();
}

LogicalResult Separator::run(const Work &work, Reach reach) {
  return failure(llvm::MulOverflow(reach.times, work.amount, reach.times) ||
                 failed(add({}, reach, {})));
}

LogicalResult Separator::run(const Touch &touch, const Reach &reach) {
  return add({touch.flow}, reach, {});
}

LogicalResult Separator::run(const Send &send, Reach reach) {
  if (send.unknown || send.curve != Curve::None ||
      (tables.getAxes(send.target[0]) & kColumn) != 0 ||
      (tables.getAxes(send.target[1]) & kRow) != 0)
    return failure();
  for (Slot size : send.sizes) {
    if (failed(scale(reach, size, [](const auto &values, int64_t k) {
          return std::max<int64_t>(values[0][k], 0);
        })))
      return failure();
    if (reach.empty())
      return success();
  }
  return add({send.flow, send.op}, reach, send.target);
}

LogicalResult Separator::run(const Branch &branch, const Reach &reach) {
  Axes axes = tables.getAxes(branch.condition);
  if (axes == kNeither)
    return run(tables.getValues(branch.condition)[0] != 0 ? branch.whenTrue
                                                          : branch.whenFalse,
               reach);
  if (auto span = axes != kBoth && branch.whenFalse.empty()
                      ? tables.solve(branch.condition)
                      : std::nullopt) {
    Reach inside = reach;
    Side &side = inside.sides[axes - kRow];
    side.begin = std::max(side.begin, span->first);
    side.end = std::min(side.end, span->second);
    return run(branch.whenTrue, inside);
  }
  for (bool holds : {true, false}) {
    const Code &code = holds ? branch.whenTrue : branch.whenFalse;
    Reach inside = reach;
    auto getFactor = [&](const auto &values, int64_t k) {
      return (values[0][k] != 0) == holds ? 1 : 0;
    };
    if (!code.empty() && (failed(scale(inside, branch.condition, getFactor)) ||
                          failed(run(code, inside))))
      return failure();
  }
  return success();
}

LogicalResult Separator::run(const Loop &loop, Reach reach) {
  auto getTrips = [](const auto &values, int64_t k) -> int64_t {
    auto [lower, upper, step] = values;
    return step[k] < 1 ? -1
                       : countTrips(lower[k], upper[k], step[k]).value_or(-1);
  };
  return failure(
      loop.plan.kind != LoopPlan::Kind::Invariant ||
      failed(scale(reach, {loop.lower, loop.upper, loop.step}, getTrips)) ||
      failed(run(loop.body, reach)));
}

LogicalResult Separator::run(const Code &code, const Reach &reach) {
  if (reach.empty())
    return success();
  for (const Instruction &instruction : code)
    if (!std::holds_alternative<Compute>(instruction.value) &&
        failed(std::visit([&](const auto &value) { return run(value, reach); },
                          instruction.value)))
      return failure();
  return success();
}

FailureOr<std::vector<Product>>
Separator::separate(ArrayRef<Progression> newBox) {
  if (runsToSkip > 0) {
    --runsToSkip;
    return failure();
  }
  box = newBox;
  tables.setBox(box);
  scratch.Reset();
  products.clear();
  Reach all{{Side{0, box[0].count}, Side{0, box[1].count}}};
  if (failed(run(round.axes[0].body, all)) ||
      failed(run(round.axes[1].body, all))) {
    runsToSkip = failures++;
    return failure();
  }
  failures = 0;
  return std::move(products);
}

} // namespace mlir::grid::cost

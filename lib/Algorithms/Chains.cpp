//===- Chains.cpp - Reductions and scans between neighbours ---------------===//
//
// A running result passes from each member of a line to the next. A subgrid is
// reduced along its rows, and then along its first column. The payload travels
// in slices, one behind the other, so that all members work at once.
//
//===----------------------------------------------------------------------===//

#include "CombiningRounds.h"

namespace mlir::grid {

using Slice = std::optional<CombiningRounds::Slice>;

/// With this many slices for each member, filling the chain adds a quarter to
/// its steps. More would mostly lengthen the simulation.
static constexpr int64_t kSlicesPerMember = 4;

/// Emits `body` for each slice on each member of the lines along `axis`, a
/// round after the member before it, or going `backward` the one after it.
static void sweep(CombiningRounds &rounds, unsigned axis, bool backward,
                  function_ref<void(Pair, Slice)> body) {
  const CombiningPlan &plan = rounds.plan;
  int64_t length = plan.span[axis];
  int64_t extent = rounds.getSlicedExtent();
  int64_t width = llvm::divideCeilSigned(extent, kSlicesPerMember * length);
  int64_t count = llvm::divideCeilSigned(extent, width);
  auto getSlice = [&](Num number) -> Slice {
    if (count == 1)
      return std::nullopt;
    Num first = number * width;
    return {{first, extent % width == 0 ? width : min(width, extent - first)}};
  };

  auto advance = [&](Num first, Num end, Code::SliceAt sliceAt) {
    Pair lower = {0, 0};
    Pair upper = {plan.span[0], axis == 0 && plan.along[1] ? 1 : plan.span[1]};
    lower[axis] = first;
    upper[axis] = end;
    rounds.round(lower, upper, {1, 1}, [&](Pair at) {
      rounds.unlessMissing(at, [&] { body(at, getSlice(sliceAt(at[axis]))); });
    });
  };
  rounds.script.pipeline(length, count, backward, advance);
}

static Pair getNeighbour(Pair at, unsigned axis, int64_t distance) {
  at[axis] = at[axis] + distance;
  return at;
}

static void reduceAlong(CombiningRounds &rounds, unsigned axis) {
  sweep(rounds, axis, /*backward=*/true, [&](Pair at, Slice slice) {
    rounds.script.when(rounds.isMember(getNeighbour(at, axis, 1)), [&] {
      rounds.combine(rounds.total, rounds.received, rounds.total, slice);
    });
    rounds.script.when(at[axis] != 0, [&] {
      rounds.send(rounds.total, rounds.received, getNeighbour(at, axis, -1),
                  slice);
    });
  });
}

static void spreadAlong(CombiningRounds &rounds, unsigned axis) {
  sweep(rounds, axis, /*backward=*/false, [&](Pair at, Slice slice) {
    Pair next = getNeighbour(at, axis, 1);
    rounds.script.when(rounds.isMember(next), [&] {
      rounds.send(rounds.home, rounds.home, next, slice);
    });
  });
}

static void scanAlong(CombiningRounds &rounds, unsigned axis) {
  Script &script = rounds.script;
  sweep(rounds, axis, /*backward=*/false, [&](Pair at, Slice slice) {
    Num hasPrefix = rounds.hasPrefix(at);
    script.when(hasPrefix,
                [&] { rounds.copy(rounds.received, rounds.home, slice); });
    Pair next = getNeighbour(at, axis, 1);
    script.when(rounds.isMember(next), [&] {
      script.when(hasPrefix, [&] {
        rounds.combine(rounds.received, rounds.total, rounds.total, slice);
      });
      rounds.send(rounds.total, rounds.received, next, slice);
    });
  });
}

void emitChains(CombiningRounds &rounds) {
  const CombiningPlan &plan = rounds.plan;
  SmallVector<unsigned> axes = llvm::filter_to_vector(
      llvm::seq(2U), [&](unsigned axis) { return plan.along[axis]; });
  if (isa<ScanOp>(plan.op)) {
    scanAlong(rounds, llvm::getSingleElement(axes));
    return;
  }
  if (plan.collects())
    for (unsigned axis : llvm::reverse(axes))
      reduceAlong(rounds, axis);
  if (plan.spreads())
    for (unsigned axis : axes)
      spreadAlong(rounds, axis);
}

} // namespace mlir::grid

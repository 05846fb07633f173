//===- Chains.cpp - Reductions and scans between neighbours ---------------===//
//
// A running result passes from each member of a line to the next. A subgrid is
// reduced along its rows, and then along its first column. The payload travels
// in slices, one behind the other, so that all members work at once.
//
//===----------------------------------------------------------------------===//

#include "CombiningRounds.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid {

using Pair = CombiningRounds::Pair;
using Slice = CombiningRounds::Slice;

/// With this many slices for each member, filling the chain adds a quarter to
/// its steps. More would mostly lengthen the simulation.
static constexpr int64_t kSlicesPerMember = 4;

/// Emits `body` for each slice on each member of the lines along `axis`, a
/// round after the member before it, or going `backward` the one after it.
static void sweep(CombiningRounds &rounds, unsigned axis, bool backward,
                  function_ref<void(Pair, Slice)> body) {
  const CombiningPlan &plan = rounds.plan;
  ImplicitLocOpBuilder &builder = rounds.builder;
  int64_t length = plan.span[axis];
  int64_t extent = rounds.getSlicedExtent();
  int64_t width = llvm::divideCeilSigned(extent, kSlicesPerMember * length);
  int64_t count = llvm::divideCeilSigned(extent, width);
  auto getSlice = [&](Value number) -> Slice {
    Value size = rounds.index(width);
    Value first = builder.createOrFold<arith::MulIOp>(number, size);
    if (extent % width != 0)
      size = arith::MinSIOp::create(
          builder, size, rounds.subtract(rounds.index(extent), first));
    return {first, size};
  };

  rounds.loop(rounds.index(length + count - 1), [&](Value time) {
    // The slices are under way at `count` places from this one on.
    Value start = backward ? rounds.subtract(rounds.index(length - 1), time)
                           : rounds.subtract(time, rounds.index(count - 1));
    Pair lower = rounds.pair(0, 0);
    Pair upper = rounds.pair(plan.span[0],
                             axis == 0 && plan.along[1] ? 1 : plan.span[1]);
    lower[axis] = arith::MaxSIOp::create(builder, start, lower[axis]);
    upper[axis] = arith::MinSIOp::create(
        builder, rounds.add(start, rounds.index(count)), upper[axis]);
    rounds.round(lower, upper, rounds.pair(1, 1), [&](Pair at) {
      rounds.unlessMissing(at, [&] {
        if (count == 1)
          body(at, {});
        else
          body(at, getSlice(backward ? rounds.subtract(at[axis], start)
                                     : rounds.subtract(time, at[axis])));
      });
    });
  });
}

static Pair getNeighbour(CombiningRounds &rounds, Pair at, unsigned axis,
                         int64_t distance) {
  at[axis] = rounds.add(at[axis], rounds.index(distance));
  return at;
}

static void reduceAlong(CombiningRounds &rounds, unsigned axis) {
  sweep(rounds, axis, /*backward=*/true, [&](Pair at, Slice slice) {
    rounds.when(rounds.isMember(getNeighbour(rounds, at, axis, 1)), [&] {
      rounds.combine(rounds.total, rounds.received, rounds.total, slice);
    });
    Value hasPrevious = arith::CmpIOp::create(
        rounds.builder, arith::CmpIPredicate::ne, at[axis], rounds.index(0));
    rounds.when(hasPrevious, [&] {
      rounds.send(rounds.total, rounds.received,
                  getNeighbour(rounds, at, axis, -1), slice);
    });
  });
}

static void spreadAlong(CombiningRounds &rounds, unsigned axis) {
  sweep(rounds, axis, /*backward=*/false, [&](Pair at, Slice slice) {
    Pair next = getNeighbour(rounds, at, axis, 1);
    rounds.when(rounds.isMember(next),
                [&] { rounds.send(rounds.home, rounds.home, next, slice); });
  });
}

static void scanAlong(CombiningRounds &rounds, unsigned axis) {
  sweep(rounds, axis, /*backward=*/false, [&](Pair at, Slice slice) {
    Value hasPrefix = rounds.isFirst(at, /*expected=*/false);
    rounds.when(hasPrefix,
                [&] { rounds.copy(rounds.received, rounds.home, slice); });
    Pair next = getNeighbour(rounds, at, axis, 1);
    rounds.when(rounds.isMember(next), [&] {
      rounds.when(hasPrefix, [&] {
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
  for (unsigned axis : llvm::reverse(axes))
    reduceAlong(rounds, axis);
  if (isa<AllReduceOp>(plan.op))
    for (unsigned axis : axes)
      spreadAlong(rounds, axis);
}

} // namespace mlir::grid

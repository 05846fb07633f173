//===- Chains.cpp - Reductions and scans between neighbours ---------------===//
//
// A running result passes from each participating processor, or member, of a
// line to the next. A subgrid is reduced along its rows, and then along its
// first column. The payload is pipelined in slices, so that all members work at
// once.
//
// Where each message has a latency, a long line is reduced in stages: by short
// chains, and then by chains of their first members. See Luczynski et al.,
// "Near-optimal wafer-scale reduce", arXiv 2404.15888.
//
//===----------------------------------------------------------------------===//

#include "CombiningRounds.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Machine/Multicast.h"

#include <cmath>

namespace mlir::grid {

using Payload = CombiningRounds::Payload;
using Slice = std::optional<CombiningRounds::Slice>;

/// With this many slices for each round that it takes to fill a chain, filling
/// adds a quarter to its steps. More would mostly lengthen the simulation.
static constexpr int64_t kSlicesPerRound = 4;
/// How many rounds each member lags behind the previous one if transfers
/// overlap arithmetic. A slice moves into a staging buffer, to the next member,
/// and out of its staging buffer.
static constexpr int64_t kOverlappedLag = 3;

namespace {
/// Chains of `length` members along `axis`, which lie `pitch` apart.
struct Chains {
  int64_t getLag() const { return overlaps ? kOverlappedLag : 1; }
  /// Whether a single chain covers a whole line of members.
  bool isOneChain(const CombiningPlan &plan) const {
    return length * pitch >= plan.span[axis];
  }
  Pair getNeighbour(Pair at, int64_t distance) const {
    at[axis] = at[axis] + distance * pitch;
    return at;
  }

  unsigned axis;
  int64_t length;
  int64_t pitch = 1;
  bool overlaps = false;
};

/// How a payload is cut for some chains.
struct Slicing {
  Slicing(const CombiningRounds &rounds, const Chains &chains)
      : extent(rounds.getSlicedExtent()),
        width(llvm::divideCeilSigned(extent, kSlicesPerRound * chains.getLag() *
                                                 chains.length)),
        count(llvm::divideCeilSigned(extent, width)) {}

  Slice operator[](Num number) const {
    if (count == 1)
      return std::nullopt;
    Num first = number * width;
    return {{first, extent % width == 0 ? width : min(width, extent - first)}};
  }

  int64_t extent;
  int64_t width;
  int64_t count;
};
} // namespace

/// Emits a round for the members whose place in their chain is from `first` up
/// to but excluding `end`. `body` gets that place too.
static void roundOnPlaces(CombiningRounds &rounds, const Chains &chains,
                          Num first, Num end,
                          function_ref<void(Pair, Num)> body) {
  const CombiningPlan &plan = rounds.plan;
  unsigned axis = chains.axis;
  bool isOneChain = chains.isOneChain(plan);
  Pair lower = {0, 0};
  Pair upper = {plan.span[0], axis == 0 && plan.along[1] ? 1 : plan.span[1]};
  Pair step = {1, 1};
  step[axis] = chains.pitch;
  if (isOneChain) {
    lower[axis] = first * chains.pitch;
    upper[axis] = end * chains.pitch;
  }
  rounds.round(lower, upper, step, [&](Pair at) {
    Num place = at[axis] / chains.pitch;
    if (!isOneChain)
      place = place % chains.length;
    rounds.code.when(isOneChain ? 1 : (place >= first) & (place < end),
                     [&] { rounds.ifMember(at, [&] { body(at, place); }); });
  });
}

/// Emits a pipeline in which each member runs `body` on a slice one round after
/// its predecessor, or after its successor if `backward`.
static void sweep(CombiningRounds &rounds, const Chains &chains, bool backward,
                  function_ref<void(Pair, Num, Slice)> body) {
  Slicing slices(rounds, chains);
  rounds.code.pipeline(
      chains.length, slices.count, backward,
      [&](Num first, Num end, Code::SliceAt sliceAt) {
        roundOnPlaces(rounds, chains, first, end, [&](Pair at, Num place) {
          body(at, place, slices[sliceAt(place)]);
        });
      });
}

static Num hasNext(CombiningRounds &rounds, const Chains &chains, Pair at,
                   Num place) {
  Num isMember = rounds.isMember(chains.getNeighbour(at, 1));
  return chains.isOneChain(rounds.plan)
             ? isMember
             : isMember & (place < chains.length - 1);
}

static void reduceInTurns(CombiningRounds &rounds, const Chains &chains) {
  Payload received = rounds.allocate("received", 1);
  sweep(rounds, chains, /*backward=*/true,
        [&](Pair at, Num place, Slice slice) {
          rounds.code.when(hasNext(rounds, chains, at, place), [&] {
            rounds.combine(rounds.total, received, rounds.total, slice);
          });
          rounds.code.when(place != 0, [&] {
            rounds.send(rounds.total, received, chains.getNeighbour(at, -1),
                        slice);
          });
        });
}

/// While a member combines one slice, it sends the previous one and receives
/// the next.
static void reduceOverlapped(CombiningRounds &rounds, const Chains &chains) {
  PrimitiveCode &code = rounds.code;
  Slicing slices(rounds, chains);
  Payload received = rounds.allocateSlice("received", slices.width);
  Payload inbox = rounds.allocateSlice("inbox", slices.width);
  Payload outbox = rounds.allocateSlice("outbox", slices.width);
  for (const Payload *staging : {&inbox, &outbox})
    staging->words.getBuffer().getDefiningOp()->setAttr(
        GridDialect::kStagingAttr, code.builder.getUnitAttr());

  int64_t fill = kOverlappedLag * (chains.length - 1);
  code.loop("time", fill + slices.count, [&](Num time) {
    roundOnPlaces(rounds, chains, 0, chains.length, [&](Pair at, Num place) {
      auto onSlice = [&](int64_t ahead, function_ref<void(Slice)> body) {
        Num number = time + place * kOverlappedLag + (ahead - fill);
        code.when((number >= 0) & (number < slices.count),
                  [&] { body(slices[number]); });
      };
      code.when(hasNext(rounds, chains, at, place), [&] {
        onSlice(0, [&](Slice slice) {
          rounds.combine(rounds.total, received, rounds.total, slice);
        });
        onSlice(1,
                [&](Slice slice) { rounds.send(inbox, received, at, slice); });
      });
      code.when(place != 0, [&] {
        onSlice(-1, [&](Slice slice) {
          rounds.send(outbox, inbox, chains.getNeighbour(at, -1), slice);
        });
        onSlice(0, [&](Slice slice) {
          rounds.send(rounds.total, outbox, at, slice);
        });
      });
    });
  });
}

/// Chooses the first stage's chains to minimise the objective. Each extra stage
/// sends the payload along the line again, but shortens the chains, so fewer
/// message latencies add up.
static Chains chooseChains(const CombiningRounds &rounds, unsigned axis) {
  const CombiningPlan &plan = rounds.plan;
  Description machine = getMachine(plan.op).getDescription();
  Objective objective = getObjective(plan.op->getParentOfType<func::FuncOp>());
  Chains best{axis, plan.span[axis]};
  double latency = machine.getLatency(0);
  bool hasStages =
      latency > 0 && !machine.isSystolic && objective != Objective::Energy;
  auto words = static_cast<double>(plan.getPayloadWords());
  double adding = words / static_cast<double>(machine.lanes);
  double moving = words * machine.getStepsPerValue(getElementBytes(
                              getElementTypeOrSelf(plan.array)));
  auto span = static_cast<double>(plan.span[axis]);
  unsigned mostStages = hasStages ? llvm::Log2_64_Ceil(plan.span[axis]) : 1;
  double least = std::numeric_limits<double>::infinity();
  for (unsigned stages = 1; stages <= mostStages; ++stages) {
    Chains chains{axis, 2};
    while (std::pow(chains.length, stages) < span)
      ++chains.length;
    for (unsigned way = 0; way < (machine.overlaps ? 2 : 1); ++way) {
      chains.overlaps = way == 1;
      double whole =
          chains.overlaps ? std::max(adding, moving) : adding + moving;
      double slice =
          std::ceil(whole / static_cast<double>(Slicing(rounds, chains).count));
      double lag = slice * static_cast<double>(chains.getLag()) + latency;
      double cost =
          stages * (whole + lag * static_cast<double>(chains.length - 1)) +
          machine.getLatency(span);
      if (objective == Objective::EnergySteps)
        cost *= stages;
      if (cost < least)
        std::tie(best, least) = std::pair(chains, cost);
    }
  }
  return best;
}

static void reduceAlong(CombiningRounds &rounds, unsigned axis) {
  Chains first = chooseChains(rounds, axis);
  SmallVector<Leg, 2> legs = getLegs(rounds.plan.span[axis], first.length);
  for (Leg leg : llvm::reverse(legs))
    (first.overlaps ? reduceOverlapped : reduceInTurns)(
        rounds, {axis, leg.length, leg.stride, first.overlaps});
}

static void spreadAlong(CombiningRounds &rounds, unsigned axis) {
  Chains chains{axis, rounds.plan.span[axis]};
  sweep(rounds, chains, /*backward=*/false, [&](Pair at, Num, Slice slice) {
    Pair next = chains.getNeighbour(at, 1);
    rounds.code.when(rounds.isMember(next), [&] {
      rounds.send(rounds.home, rounds.home, next, slice);
    });
  });
}

static void scanAlong(CombiningRounds &rounds, unsigned axis) {
  PrimitiveCode &code = rounds.code;
  Chains chains{axis, rounds.plan.span[axis]};
  Payload received = rounds.allocate("received", 1);
  sweep(rounds, chains, /*backward=*/false, [&](Pair at, Num, Slice slice) {
    Num hasPrefix = rounds.hasPrefix(at);
    code.when(hasPrefix, [&] { rounds.copy(received, rounds.home, slice); });
    Pair next = chains.getNeighbour(at, 1);
    code.when(rounds.isMember(next), [&] {
      code.when(hasPrefix, [&] {
        rounds.combine(received, rounds.total, rounds.total, slice);
      });
      rounds.send(rounds.total, received, next, slice);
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

//===- Trees.cpp - Reductions and scans as trees --------------------------===//
//
// At each level, the north-west processor of a square collects the totals of
// the other quadrants, one after another. A scan keeps what precedes each, and
// on the way down sends it back along the same wires, behind its own prefix.
// The north-west corner exists in every rectangle and in every prefix of
// Z-order, so a missing quadrant is simply skipped.
//
// A relayed tree joins west and east, and then north and south. That keeps
// Z-order too, and every wire runs along an axis.
//
//===----------------------------------------------------------------------===//

#include "CombiningRounds.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid {

using Pair = CombiningRounds::Pair;
using Payload = CombiningRounds::Payload;

namespace {
/// The wires from all parents of one level to one child of each.
struct Link {
  /// The child lies `length` times `direction` from its parent.
  Pair direction;
  Value length;
  Pair offset;
  /// The distance between parents.
  Pair stride;
  /// Where a parent keeps the child's words. No processor on a wire is a parent
  /// of the same link, so a relay may use this too.
  Payload slot;
};

class TreeEmitter {
public:
  explicit TreeEmitter(CombiningRounds &rounds)
      : rounds(rounds), plan(rounds.plan), isScan(isa<ScanOp>(plan.op)),
        isRelayed(plan.form == CombiningPlan::Form::RelayedTree) {}

  void emit();

private:
  Link getLink(int64_t child, Value level, Value half, Value side);
  void forEachLink(bool upward, function_ref<void(const Link &)> body);
  /// A round on the processors at `shift` from a parent whose child exists.
  void roundAt(const Link &link, Pair shift, function_ref<void(Pair)> body);
  void roundOnParents(const Link &link, function_ref<void(Pair)> body) {
    roundAt(link, rounds.pair(0, 0), body);
  }
  void carry(const Link &link, bool upward, Payload from, Payload to);
  void collect(const Link &link);
  void handDownPrefix(const Link &link);
  Value multiply(Value left, Value right) {
    return rounds.builder.createOrFold<arith::MulIOp>(left, right);
  }
  Pair scale(Pair pair, Value factor) {
    return {multiply(factor, pair[0]), multiply(factor, pair[1])};
  }

  CombiningRounds &rounds;
  const CombiningPlan &plan;
  bool isScan;
  bool isRelayed;
};
} // namespace

Link TreeEmitter::getLink(int64_t child, Value level, Value half, Value side) {
  int64_t quadrant = plan.along[1] ? child + 1 : 2;
  Pair direction = rounds.pair(quadrant / 2, quadrant % 2);
  Link link{direction, half, scale(direction, half), rounds.pair(1, 1),
            rounds.received};
  if (plan.along[0])
    link.stride[0] = isRelayed && quadrant == 1 ? half : side;
  if (plan.along[1])
    link.stride[1] = side;
  if (isScan) {
    Value firstSlot = multiply(level, rounds.index(plan.getFanIn()));
    link.slot.slot = rounds.add(firstSlot, rounds.index(child));
  }
  return link;
}

void TreeEmitter::forEachLink(bool upward,
                              function_ref<void(const Link &)> body) {
  int64_t count = plan.getNumLevels();
  rounds.loop(rounds.index(count), [&](Value level) {
    if (!upward)
      level = rounds.subtract(rounds.index(count - 1), level);
    Value one = rounds.index(1);
    Value half = arith::ShLIOp::create(rounds.builder, one, level);
    Value side = arith::ShLIOp::create(rounds.builder, half, one);
    for (int64_t child :
         llvm::reverse_conditionally(llvm::seq(plan.getFanIn()), !upward))
      body(getLink(child, level, half, side));
  });
}

void TreeEmitter::roundAt(const Link &link, Pair shift,
                          function_ref<void(Pair)> body) {
  Pair toChild = rounds.subtract(link.offset, shift);
  Pair upper =
      rounds.subtract(rounds.pair(plan.span[0], plan.span[1]), toChild);
  rounds.round(shift, upper, link.stride, [&](Pair at) {
    rounds.unlessMissing(plan.isRagged() ? rounds.add(at, toChild) : at,
                         [&] { body(at); });
  });
}

void TreeEmitter::carry(const Link &link, bool upward, Payload from,
                        Payload to) {
  Pair start = rounds.pair(0, 0);
  Pair end = link.offset;
  if (upward)
    std::swap(start, end);
  auto advance = [&](Pair at, Pair by) {
    return upward ? rounds.subtract(at, by) : rounds.add(at, by);
  };
  if (!isRelayed) {
    roundAt(link, start,
            [&](Pair at) { rounds.send(from, to, advance(at, link.offset)); });
    return;
  }
  if (from != link.slot)
    roundAt(link, start, [&](Pair) { rounds.copy(from, link.slot); });
  rounds.loop(link.length, [&](Value hop) {
    roundAt(link, advance(start, scale(link.direction, hop)), [&](Pair at) {
      rounds.send(link.slot, link.slot, advance(at, link.direction));
    });
  });
  if (to != link.slot)
    roundAt(link, end, [&](Pair) { rounds.copy(link.slot, to); });
}

void TreeEmitter::collect(const Link &link) {
  carry(link, /*upward=*/true, rounds.total, link.slot);
  roundOnParents(link, [&](Pair) {
    rounds.forEachWord({}, [&](ValueRange word) {
      Value before = rounds.load(rounds.total, word);
      Value child = rounds.load(link.slot, word);
      rounds.store(plan.combine(rounds.builder, before, child), rounds.total,
                   word);
      if (isScan)
        rounds.store(before, link.slot, word);
    });
  });
}

/// On the way down, a total is all that precedes the processor.
void TreeEmitter::handDownPrefix(const Link &link) {
  roundOnParents(link, [&](Pair at) {
    rounds.when(rounds.isFirst(at, /*expected=*/false),
                [&] { rounds.combine(rounds.total, link.slot, link.slot); });
  });
  carry(link, /*upward=*/false, link.slot, rounds.total);
}

void TreeEmitter::emit() {
  forEachLink(/*upward=*/true, [&](const Link &link) { collect(link); });
  if (isa<AllReduceOp>(plan.op))
    forEachLink(/*upward=*/false, [&](const Link &link) {
      carry(link, /*upward=*/false, rounds.home, rounds.home);
    });
  if (!isScan)
    return;
  forEachLink(/*upward=*/false,
              [&](const Link &link) { handDownPrefix(link); });
  rounds.roundOnMembers([&](Pair at) {
    rounds.when(rounds.isFirst(at, /*expected=*/false),
                [&] { rounds.copy(rounds.total, rounds.home); });
  });
}

void emitTree(CombiningRounds &rounds) { TreeEmitter(rounds).emit(); }

} // namespace mlir::grid

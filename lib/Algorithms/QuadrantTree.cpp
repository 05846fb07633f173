//===- QuadrantTree.cpp - Reductions and scans as trees -------------------===//
//
// At each level, the north-west processor of a square collects the totals of
// the other quadrants, one after another. In a scan it also keeps the partial
// total before each quadrant. On the way down it combines its own prefix with
// that, and sends the result to the quadrant. The north-west corner exists in
// every rectangle and in every prefix of Z-order, so a missing quadrant is
// simply skipped.
//
// A relayed tree joins west and east, and then north and south. That keeps
// Z-order too, and every wire runs along an axis.
//
//===----------------------------------------------------------------------===//

#include "CombiningRounds.h"

namespace mlir::grid {

using Payload = CombiningRounds::Payload;
namespace {
/// The wires from all parents of one level to one child of each.
struct Link {
  const CombiningPlan::Stage &stage;
  /// The child lies `length` times `direction` from its parent, in pitches.
  Pair direction;
  Num length;
  Pair offset;
  /// The distance between possible parents.
  Pair stride;
  /// Where a parent keeps the child's words. No processor on a wire is a parent
  /// of the same link, so a relay may use this too.
  Payload slot;
};

class TreeEmitter {
public:
  explicit TreeEmitter(CombiningRounds &rounds)
      : rounds(rounds), code(rounds.code), plan(rounds.plan),
        isScan(isa<ScanOp>(plan.op)),
        isRelayed(plan.form == CombiningPlan::Form::RelayedTree),
        received(plan.collects()
                     ? rounds.allocate("received", plan.getNumSlots())
                     : rounds.home) {}

  void emit();

private:
  Link getLink(const CombiningPlan::Stage &stage, int64_t child, Num level,
               Num half, Num side);
  void forEachLink(bool upward, function_ref<void(const Link &)> body);
  /// A round on the processors at `shift` from a parent whose child exists.
  void roundAt(const Link &link, Pair shift, function_ref<void(Pair)> body);
  void carry(const Link &link, bool upward, const Payload &from,
             const Payload &to);
  void collect(const Link &link);
  void handDownPrefix(const Link &link);

  CombiningRounds &rounds;
  PrimitiveCode &code;
  const CombiningPlan &plan;
  bool isScan;
  bool isRelayed;
  /// The first slot for the payloads of others.
  Payload received;
};
} // namespace

Link TreeEmitter::getLink(const CombiningPlan::Stage &stage, int64_t child,
                          Num level, Num half, Num side) {
  int64_t quadrant = plan.along[1] ? child + 1 : 2;
  Pair direction = {quadrant / 2, quadrant % 2};
  Link link{stage, direction, half, direction * half, {1, 1}, received};
  Pair apart = {isRelayed && quadrant == 1 ? half : side, side};
  for (unsigned axis : {0, 1}) {
    link.offset[axis] = link.offset[axis] * stage.pitch[axis];
    if (plan.along[axis])
      link.stride[axis] = (stage.count ? 1 : apart[axis]) * stage.pitch[axis];
  }
  if (isScan)
    link.slot.slot = level * plan.getFanIn() + child;
  return link;
}

void TreeEmitter::forEachLink(bool upward,
                              function_ref<void(const Link &)> body) {
  for (const CombiningPlan::Stage &stage :
       llvm::reverse_conditionally(plan.stages, !upward)) {
    int64_t count = plan.getNumLevels(stage);
    code.loop(upward ? "level" : "descent", count, [&](Num turn) {
      Num level = upward ? turn : count - 1 - turn;
      Num half = 1 << level;
      Num side = half << 1;
      for (int64_t child :
           llvm::reverse_conditionally(llvm::seq(plan.getFanIn()), !upward))
        body(getLink(stage, child, level, half, side));
    });
  }
}

/// Whether `at` is a parent of `link`, whose child lies in the same rectangle.
static Num isParent(const Link &link, Pair at) {
  if (!link.stage.count)
    return 1;
  auto holds = [&, counts = *link.stage.count](unsigned axis) {
    Num place = at[axis] / link.stage.pitch[axis] % counts[axis];
    return (place % (link.length << 1) == 0) &
           (place + link.direction[axis] * link.length < counts[axis]);
  };
  return holds(0) & holds(1);
}

void TreeEmitter::roundAt(const Link &link, Pair shift,
                          function_ref<void(Pair)> body) {
  Pair toChild = link.offset - shift;
  Pair upper = Pair{plan.span[0], plan.span[1]} - toChild;
  rounds.round(shift, upper, link.stride, [&](Pair at) {
    code.when(isParent(link, at - shift),
              [&] { rounds.ifMember(at + toChild, [&] { body(at); }); });
  });
}

void TreeEmitter::carry(const Link &link, bool upward, const Payload &from,
                        const Payload &to) {
  Pair start = {0, 0};
  Pair end = link.offset;
  if (upward)
    std::swap(start, end);
  auto advance = [&](Pair at, Pair by) { return upward ? at - by : at + by; };
  if (!isRelayed) {
    roundAt(link, start,
            [&](Pair at) { rounds.send(from, to, advance(at, link.offset)); });
    return;
  }
  if (&from != &link.slot)
    roundAt(link, start, [&](Pair) { rounds.copy(from, link.slot); });
  code.loop("hop", link.length, [&](Num hop) {
    roundAt(link, advance(start, link.direction * hop), [&](Pair at) {
      rounds.send(link.slot, link.slot, advance(at, link.direction));
    });
  });
  if (&to != &link.slot)
    roundAt(link, end, [&](Pair) { rounds.copy(link.slot, to); });
}

void TreeEmitter::collect(const Link &link) {
  carry(link, /*upward=*/true, rounds.total, link.slot);
  roundAt(link, {0, 0}, [&](Pair) {
    rounds.forEachWord({}, [&](ArrayRef<Num> word) {
      Num before = rounds.get(rounds.total, word);
      rounds.get(rounds.total, word) =
          rounds.combine(before, rounds.get(link.slot, word));
      if (isScan)
        rounds.get(link.slot, word) = before;
    });
  });
}

/// On the way down, `total` holds the processor's exclusive prefix.
void TreeEmitter::handDownPrefix(const Link &link) {
  roundAt(link, {0, 0}, [&](Pair at) {
    code.when(rounds.hasPrefix(at),
              [&] { rounds.combine(rounds.total, link.slot, link.slot); });
  });
  carry(link, /*upward=*/false, link.slot, rounds.total);
}

void TreeEmitter::emit() {
  if (plan.collects())
    forEachLink(/*upward=*/true, [&](const Link &link) { collect(link); });
  if (plan.spreads())
    forEachLink(/*upward=*/false, [&](const Link &link) {
      carry(link, /*upward=*/false, rounds.home, rounds.home);
    });
  if (!isScan)
    return;
  forEachLink(/*upward=*/false,
              [&](const Link &link) { handDownPrefix(link); });
  rounds.roundOnMembers([&](Pair at) {
    code.when(rounds.hasPrefix(at),
              [&] { rounds.copy(rounds.total, rounds.home); });
  });
}

void emitQuadrantTree(CombiningRounds &rounds) { TreeEmitter(rounds).emit(); }

} // namespace mlir::grid

//===- Ports.cpp - Tiles between a store and the processors ---------------===//
//
// On a systolic machine the tiles of a line of processors move as one train, a
// hop a round, so all arrive together.
//
//===----------------------------------------------------------------------===//

#include "Transfer.h"

namespace mlir::grid::tiling {

/// The lines of processors that lead away from the ports.
class OperandTransfer::Lines : public OperandTransfer {
public:
  using Move = function_ref<void(const Tile &, const Box &, Position)>;

  explicit Lines(const OperandTransfer &transfer) : OperandTransfer(transfer) {}

  void fetchByHops(Num hop) const;
  void writeByHops(Num hop) const;
  /// Moves each leader's part in one round. False if the machine cannot.
  bool moveDirectly(Move move) const;

  unsigned axis = getAxis(movement.edge);
  int64_t side = getSide(plan.hierarchy.machine.grid, axis);
  bool isReversed = isFar(movement.edge);
  /// Up to the farthest processor that has a tile to move.
  int64_t length = isReversed ? side : plan.getLastLeader(movement, axis) + 1;

private:
  /// A round of the first `count` processors of each line. `body` gets how far
  /// in each lies.
  void roundOfFirst(Num count, function_ref<void(Position, Num)> body) const {
    std::array<Range, 2> box;
    box[axis] = isReversed ? Range{side - count, side} : Range{0, count};
    box[1 - axis] = {0, plan.getLastLeader(movement, 1 - axis) + 1};
    round(box, [&](Position here) {
      body(here, isReversed ? side - 1 - here[axis] : here[axis]);
    });
  }
  Position goIn(Position here, Num hops) const {
    here[axis] = isReversed ? here[axis] - hops : here[axis] + hops;
    return here;
  }
  /// If the processor at `owner` takes part, runs `body` on that part, with the
  /// tile's own buffer if `isOwn`, and otherwise that for transit.
  void whenTaken(Position owner, Num isOwn,
                 function_ref<void(const Box &, Value)> body) const {
    auto [words, isTaken] = getPart(owner, movement.halos);
    if (isReversed)
      isTaken = both(isTaken, owner[axis] < plan.used[axis]);
    code.when(both(isTaken, isAmong(getLeaders(), owner)), [&] {
      code.when(
          isOwn, [&] { body(words, buffer); }, [&] { body(words, transit); });
    });
  }
};

bool OperandTransfer::Lines::moveDirectly(Move move) const {
  if (plan.hierarchy.machine.isSystolic && length > 1)
    return false;
  round(getLeaders(), [&](Position here) {
    auto [words, isTaken] = getPart(here, movement.halos);
    code.when(isTaken, [&] { move(getShare(here), words, here); });
  });
  return true;
}

void OperandTransfer::Lines::fetchByHops(Num hop) const {
  Num left = length - 1 - hop;
  roundOfFirst(max(hop, 1), [&](Position here, Num depth) {
    code.when(depth == 0, [&] {
      Position owner = goIn(here, left);
      whenTaken(owner, left == 0, [&](const Box &part, Value dest) {
        fetch(getShare(owner), part, dest, locate(here));
      });
    });
    code.when(hop > 0, [&] {
      Position next = goIn(here, 1);
      whenTaken(goIn(next, left), left == 0, [&](const Box &part, Value dest) {
        code.send(transit, part.first, part.size, dest, part.first,
                  locate(next));
      });
    });
  });
}

void OperandTransfer::Lines::writeByHops(Num hop) const {
  roundOfFirst(length - hop, [&](Position here, Num depth) {
    Position owner = goIn(here, hop);
    whenTaken(owner, hop == 0, [&](const Box &part, Value source) {
      code.when(
          depth == 0, [&] { writeBack(getShare(owner), part, source); },
          [&] {
            code.send(source, part.first, part.size, transit, part.first,
                      locate(goIn(here, -1)));
          });
    });
  });
}

void OperandTransfer::fetchFromPorts() const {
  Lines lines(*this);
  if (!lines.moveDirectly(
          [&](const Tile &tile, const Box &part, Position here) {
            fetch(tile, part, buffer, locate(here));
          }))
    code.loop("hop", lines.length, [&](Num hop) { lines.fetchByHops(hop); });
}

void OperandTransfer::writeToPorts() const {
  Lines lines(*this);
  if (!lines.moveDirectly([&](const Tile &tile, const Box &part, Position) {
        writeBack(tile, part, buffer);
      }))
    code.loop("hop", lines.length, [&](Num hop) { lines.writeByHops(hop); });
}

} // namespace mlir::grid::tiling

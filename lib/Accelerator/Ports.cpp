//===- Ports.cpp - Tiles between a store and the processors ---------------===//
//
// On a systolic machine the tiles of a line of processors move as one train, a
// hop a round, so all arrive together.
//
//===----------------------------------------------------------------------===//

#include "Subgrid.h"

namespace mlir::grid::tiling {
namespace {

/// The lines of processors that lead away from the ports.
class Lines {
public:
  explicit Lines(const OperandTransfer &transfer)
      : transfer(transfer), plan(transfer.plan), subgrid(transfer.code, plan),
        axis(getAxis(transfer.movement.edge)),
        side(getSide(plan.hierarchy.machine.grid, axis)),
        isReversed(isFar(transfer.movement.edge)),
        length(isReversed ? side
                          : plan.getLastLeader(transfer.movement, axis) + 1) {}

  /// A round of the first `count` processors of each line. `body` gets how far
  /// in each lies.
  void round(Num count, function_ref<void(Position, Num)> body) const {
    std::array<Range, 2> box;
    box[axis] = isReversed ? Range{side - count, side} : Range{0, count};
    box[1 - axis] = {0, plan.getLastLeader(transfer.movement, 1 - axis) + 1};
    subgrid.round(box, [&](Position position) {
      body(position, isReversed ? side - 1 - position[axis] : position[axis]);
    });
  }
  Position goIn(Position position, Num hops) const {
    position[axis] = isReversed ? position[axis] - hops : position[axis] + hops;
    return position;
  }
  /// Runs `body` if the processor at `owner` takes part.
  void whenTaking(Position owner, PartOf getPart,
                  function_ref<void(const Tile &, const Box &)> body) const {
    auto [part, takes] = getPart(owner);
    if (isReversed)
      takes = both(takes, owner[axis] < plan.used[axis]);
    transfer.code.when(
        both(takes,
             subgrid.isAmong(getLeaders(transfer.movement.chains), owner)),
        [&] { body(subgrid.getShare(transfer.held, owner), part); });
  }
  /// Runs `body` with the tile's own buffer if `isOwn`, or that for transit.
  void withBuffer(Num isOwn, function_ref<void(Value)> body) const {
    transfer.code.when(
        isOwn, [&] { body(transfer.buffer); }, [&] { body(transfer.transit); });
  }

  const OperandTransfer &transfer;
  const ReusePlan &plan;
  Subgrid subgrid;
  unsigned axis;
  int64_t side;
  bool isReversed;
  /// Up to the farthest processor that has a tile to move.
  int64_t length;
};

} // namespace

/// Returns false on a machine where that cannot be done.
static bool
moveDirectly(const OperandTransfer &transfer, PartOf getPart,
             function_ref<void(const Tile &, const Box &, Processor)> move) {
  if (transfer.plan.hierarchy.machine.isSystolic && Lines(transfer).length > 1)
    return false;
  Subgrid subgrid(transfer.code, transfer.plan);
  subgrid.round(getLeaders(transfer.movement.chains), [&](Position position) {
    auto [part, takes] = getPart(position);
    transfer.code.when(takes, [&] {
      move(subgrid.getShare(transfer.held, position), part,
           subgrid.locate(position));
    });
  });
  return true;
}

void fetchFromPorts(const OperandTransfer &transfer, PartOf getPart) {
  if (moveDirectly(transfer, getPart,
                   [&](const Tile &tile, const Box &part, const Processor &to) {
                     transfer.fetch(tile, part, transfer.buffer, to);
                   }))
    return;
  RoundCode &code = transfer.code;
  Lines lines(transfer);
  code.loop("hop", lines.length, [&](Num hop) {
    Num left = lines.length - 1 - hop;
    auto fetch = [&](Position position) {
      lines.whenTaking(lines.goIn(position, left), getPart,
                       [&](const Tile &tile, const Box &part) {
                         lines.withBuffer(left == 0, [&](Value dest) {
                           transfer.fetch(tile, part, dest,
                                          lines.subgrid.locate(position));
                         });
                       });
    };
    auto forward = [&](Position next) {
      lines.whenTaking(
          lines.goIn(next, left), getPart, [&](const Tile &, const Box &part) {
            lines.withBuffer(left == 0, [&](Value dest) {
              code.send(transfer.transit, part.first, part.size, dest,
                        part.first, lines.subgrid.locate(next));
            });
          });
    };
    lines.round(max(hop, 1), [&](Position position, Num depth) {
      code.when(depth == 0, [&] { fetch(position); });
      code.when(hop > 0, [&] { forward(lines.goIn(position, 1)); });
    });
  });
}

void writeToPorts(const OperandTransfer &transfer, PartOf getPart) {
  if (moveDirectly(transfer, getPart,
                   [&](const Tile &tile, const Box &part, const Processor &) {
                     transfer.writeBack(tile, part, transfer.buffer);
                   }))
    return;
  RoundCode &code = transfer.code;
  Lines lines(transfer);
  code.loop("hop", lines.length, [&](Num hop) {
    lines.round(lines.length - hop, [&](Position position, Num depth) {
      auto move = [&](const Tile &tile, const Box &part) {
        lines.withBuffer(hop == 0, [&](Value source) {
          code.when(
              depth == 0, [&] { transfer.writeBack(tile, part, source); },
              [&] {
                code.send(source, part.first, part.size, transfer.transit,
                          part.first,
                          lines.subgrid.locate(lines.goIn(position, -1)));
              });
        });
      };
      lines.whenTaking(lines.goIn(position, hop), getPart, move);
    });
  });
}

} // namespace mlir::grid::tiling

//===- Subgrid.cpp - The processors that a tiling uses --------------------===//

#include "Subgrid.h"

namespace mlir::grid::tiling {

Selection getLeaders(ArrayRef<Field> chains) {
  return llvm::map_to_vector<4>(
      chains, [](const Field &chain) { return Among{chain, 0, 1}; });
}

Box getSlice(const Movement &movement, Box words, Num index) {
  if (movement.slices > 1) {
    Num first = index * movement.thickness;
    words.clip(movement.cut, first, first + movement.thickness);
  }
  return words;
}

Num Subgrid::getValue(const Field &field, Position position) const {
  Num value = position[field.axis] / field.pitch;
  return isOutermost(field) ? value : value % field.count;
}

Num Subgrid::isAmong(const Selection &selection, Position position) const {
  Num holds = 1;
  for (const auto &[field, first, end] : selection) {
    Num value = getValue(field, position);
    holds = both(holds, value < end);
    if (first.getLiteral() != 0)
      holds = both(holds, value >= first);
  }
  return holds;
}

Interval Subgrid::getSpan(unsigned axis) const {
  int64_t side = getSide(plan.hierarchy.machine.grid, axis);
  return plan.isMirrored[axis] ? Interval{side - plan.used[axis], side - 1}
                               : Interval{0, plan.used[axis] - 1};
}

Processor Subgrid::locate(Position position) const {
  for (unsigned axis : {0, 1})
    if (plan.isMirrored[axis])
      position[axis] =
          getSide(plan.hierarchy.machine.grid, axis) - 1 - position[axis];
  return at(position[0], position[1]);
}

Position Subgrid::getPosition(ValueRange processor) const {
  Nums mirrored =
      locate({Num(code, processor[0]), Num(code, processor[1])}).coordinates;
  return {mirrored[0], mirrored[1]};
}

Tile Subgrid::getShare(const Tile &whole, Position position) const {
  Nums skipped(whole.first.size(), 0);
  Sizes reaches = plan.tiles.back();
  for (const Digit &digit : plan.digits) {
    if (!digit.isSpatial())
      continue;
    skipped[digit.loop] =
        skipped[digit.loop] + getValue(digit.field, position) * digit.stride;
    reaches[digit.loop] *= digit.size;
  }
  Tile share;
  for (auto [first, count, skip, reach, size] : llvm::zip_equal(
           whole.first, whole.count, skipped, reaches, plan.tiles.back())) {
    bool isFull = reach == 1 || count.getLiteral() >= reach;
    share.first.push_back(first + skip);
    share.count.push_back(isFull ? size : min(count - skip, size));
  }
  return share;
}

Num Subgrid::isActive(const Tile &whole, Position position) const {
  Num holds = 1;
  for (auto [loop, count] : llvm::enumerate(getShare(whole, position).count))
    if (llvm::any_of(plan.digits, [&](const Digit &digit) {
          return digit.isSpatial() && digit.loop == loop;
        }))
      holds = both(holds, count > 0);
  return holds;
}

Num Subgrid::hasNext(const Tile &whole, const Field &chain,
                     Position position) const {
  Position next = position + getOffset(chain, 1);
  // The last rectangle of a tier may be cut short.
  int64_t used = plan.used[chain.axis];
  Num isInside = used % (chain.pitch * chain.count) == 0
                     ? Num(1)
                     : next[chain.axis] < used;
  return both(both(getValue(chain, position) < chain.count - 1, isInside),
              isActive(whole, next));
}

void Subgrid::round(std::array<Range, 2> box,
                    function_ref<void(Position)> body) const {
  for (unsigned axis : {0, 1}) {
    int64_t side = getSide(plan.hierarchy.machine.grid, axis);
    if (plan.isMirrored[axis])
      box[axis] = {side - box[axis].end, side - box[axis].first};
  }
  code.round(box[0], box[1], [&](Num row, Num col) {
    Nums position = locate({row, col}).coordinates;
    body({position[0], position[1]});
  });
}

void Subgrid::round(const Selection &selection,
                    function_ref<void(Position)> body, Position offset) const {
  std::array<Range, 2> box = {{{0, plan.used[0]}, {0, plan.used[1]}}};
  Selection guards;
  for (const Among &among : selection) {
    if (!isOutermost(among.field)) {
      guards.push_back(among);
      continue;
    }
    Range &range = box[among.field.axis];
    range = {max(among.first * among.field.pitch, range.first),
             min(among.end * among.field.pitch, range.end)};
  }
  for (auto [range, shift] : llvm::zip_equal(box, offset))
    range = {range.first + shift, range.end + shift};
  round(box, [&](Position here) {
    Position position = {here[0] - offset[0], here[1] - offset[1]};
    code.when(isAmong(guards, position), [&] { body(position); });
  });
}

// All messages take the same way at the same time, so none meets another.
void Subgrid::pass(const OperandTransfer &transfer, const Selection &senders,
                   Point offset, Value dest,
                   function_ref<Message(Position, Num)> pack) const {
  int64_t hops = plan.hierarchy.machine.isSystolic ? distance({}, offset) : 1;
  auto getWay = [&](Num done) -> Position {
    if (done.getLiteral() == hops)
      return Position() + offset;
    Num down = offset.col == 0 ? done : min(done, std::abs(offset.row));
    if (offset.row == 0)
      down = 0;
    return {down * (offset.row < 0 ? -1 : 1),
            (done - down) * (offset.col < 0 ? -1 : 1)};
  };
  code.loop("hop", hops, [&](Num hop) {
    Position after = getWay(hop + 1);
    auto send = [&](Position position) {
      Message message = pack(position, hop == 0);
      Nums corner(message.to.size(), 0);
      auto move = [&](Value source, ArrayRef<Num> from, bool isLast) {
        code.send(source, from, message.words.size,
                  isLast ? dest : transfer.transit,
                  isLast ? message.to : corner,
                  locate({position[0] + after[0], position[1] + after[1]}));
      };
      auto forward = [&] {
        code.when(
            hop == hops - 1, [&] { move(transfer.transit, corner, true); },
            [&] { move(transfer.transit, corner, false); });
      };
      code.when(message.isSent, [&] {
        code.when(
            hop == 0,
            [&] { move(transfer.buffer, message.words.first, hops == 1); },
            forward);
      });
    };
    round(senders, send, getWay(hop));
  });
}

} // namespace mlir::grid::tiling

//===- Subgrid.cpp - The processors that a tiling uses --------------------===//

#include "Subgrid.h"

namespace mlir::grid::tiling {

Num Subgrid::getValue(const Field &field, Position here) const {
  Num coordinate = here[field.axis];
  Num value =
      (field.period ? coordinate % field.period : coordinate) / field.pitch;
  return isOutermost(field) ? value : value % field.count;
}

Num Subgrid::isAmong(const Selection &selection, Position here) const {
  Num holds = 1;
  for (const auto &[field, first, end] : selection) {
    Num value = getValue(field, here);
    holds = both(holds, value < end);
    if (first.getLiteral() != 0)
      holds = both(holds, value >= first);
  }
  return holds;
}

Position Subgrid::mirror(Position here) const {
  for (unsigned axis : {0, 1})
    if (plan.isMirrored[axis])
      here[axis] = getSide(plan.hierarchy.machine.grid, axis) - 1 - here[axis];
  return here;
}

Tile Subgrid::getShare(Position here) const {
  Nums skipped(whole.first.size(), 0);
  Sizes reaches = plan.tiles.back();
  for (const Digit &digit : plan.digits) {
    if (!digit.isSpatial())
      continue;
    skipped[digit.loop] =
        skipped[digit.loop] + getValue(digit.field, here) * digit.stride;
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

Num Subgrid::isActive(Position here) const {
  Num holds = 1;
  for (auto [loop, count] : llvm::enumerate(getShare(here).count))
    if (llvm::any_of(plan.digits, [&](const Digit &digit) {
          return digit.isSpatial() && digit.loop == loop;
        }))
      holds = both(holds, count > 0);
  return holds;
}

Num Subgrid::hasNext(const Field &chain, Position here) const {
  Position next = here + getOffset(chain, 1);
  // The last rectangle of a tier, or chain of a leg, may be cut short.
  int64_t used = plan.used[chain.axis];
  Num isInside = used % (chain.pitch * chain.count) == 0
                     ? Num(1)
                     : next[chain.axis] < used;
  if (chain.period)
    isInside = both(next[chain.axis] < used, here[chain.axis] % chain.period <
                                                 chain.period - chain.pitch);
  return both(both(getValue(chain, here) < chain.count - 1, isInside),
              isActive(next));
}

void Subgrid::round(std::array<Range, 2> box,
                    function_ref<void(Position)> body) const {
  for (unsigned axis : {0, 1}) {
    int64_t side = getSide(plan.hierarchy.machine.grid, axis);
    if (plan.isMirrored[axis])
      box[axis] = {side - box[axis].end, side - box[axis].first};
  }
  code.round(box[0], box[1],
             [&](Num row, Num col) { body(mirror({row, col})); });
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
  round(box, [&](Position moved) {
    Position here = {moved[0] - offset[0], moved[1] - offset[1]};
    code.when(isAmong(guards, here), [&] { body(here); });
  });
}

} // namespace mlir::grid::tiling

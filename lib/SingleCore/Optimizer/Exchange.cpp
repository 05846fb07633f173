//===- Exchange.cpp - Swaps lifetimes between two cells -------------------===//
//
// The lifetimes in two cells form chains of overlapping ranges. Within one
// chain the two cells can swap their lifetimes without a conflict. In graph
// colouring this is a Kempe chain interchange.
//
//===----------------------------------------------------------------------===//

#include "Cells.h"

#include "gridloom/Machine/Core.h"

namespace mlir::grid::core {
namespace {

struct LiveValue : Lifetime {
  Id id;
};
/// The lifetimes in one cell, sorted by start.
using LiveValues = std::vector<LiveValue>;

} // namespace

/// `saving` is how much cheaper a read of `near` is than one of `far`.
static void exchange(LiveValues &near, LiveValues &far, int64_t saving,
                     double temperature, std::array<LiveValues, 2> &next,
                     Random &random) {
  std::array<ArrayRef<LiveValue>, 2> rest = {near, far};
  next[0].clear();
  next[1].clear();
  while (!rest[0].empty() || !rest[1].empty()) {
    std::array<size_t, 2> counts = {};
    auto getStart = [&](size_t side) {
      return counts[side] < rest[side].size() ? rest[side][counts[side]].start
                                              : kNone;
    };
    int64_t loss = 0;
    for (uint32_t end = std::min(getStart(0), getStart(1)) + 1;;) {
      size_t side = getStart(1) < getStart(0) ? 1 : 0;
      if (getStart(side) >= end)
        break;
      const LiveValue &value = rest[side][counts[side]++];
      end = std::max(end, value.end);
      loss += (side == 0 ? saving : -saving) * value.reads;
    }
    bool flips = loss == 0
                     ? random.flip()
                     : random.accepts(static_cast<double>(loss), temperature);
    for (size_t side : {0, 1}) {
      llvm::append_range(next[flips ? 1 - side : side],
                         rest[side].take_front(counts[side]));
      rest[side] = rest[side].drop_front(counts[side]);
    }
  }
  // Copy, since swapping vectors would spread the largest capacity to all
  // cells.
  near = next[0];
  far = next[1];
}

void improveCells(ArrayRef<Lifetime> lifetimes, Cells &cells, int64_t work,
                  Random &random) {
  constexpr double kHot = 0.2;
  constexpr int64_t kOverhead = 4;
  std::vector<LiveValues> valuesByCell(
      cells.empty() ? 0 : *llvm::max_element(cells) + 1);
  if (valuesByCell.size() < 3)
    return;
  for (auto [id, lifetime, cell] : llvm::enumerate(lifetimes, cells))
    valuesByCell[cell].push_back({lifetime, static_cast<Id>(id)});
  for (LiveValues &own : valuesByCell)
    std::ranges::sort(own, {}, &LiveValue::start);

  std::array<LiveValues, 2> spare;
  for (int64_t left = work; left > 0;) {
    // The near cell's distance is uniform, and the gap to the far cell is
    // roughly log-uniform.
    int64_t distance =
        1 + random.below(getDistance(std::ssize(valuesByCell) - 1));
    int64_t near = distance * distance - random.below(2 * distance - 1);
    int64_t far = near + 1 +
                  random.below(4 * distance << random.below(
                                   llvm::Log2_64(valuesByCell.size()) / 2));
    left -= kOverhead;
    if (far >= std::ssize(valuesByCell))
      continue;
    left -= std::ssize(valuesByCell[near]) + std::ssize(valuesByCell[far]);
    double progress = static_cast<double>(left) / static_cast<double>(work);
    exchange(valuesByCell[near], valuesByCell[far], getDistance(far) - distance,
             kHot * std::max(progress - 0.2, 0.001), spare, random);
  }
  Cells improved(cells.size());
  for (auto [cell, own] : llvm::enumerate(valuesByCell))
    for (const LiveValue &value : own)
      improved[value.id] = cell;
  if (getEnergy(lifetimes, improved) < getEnergy(lifetimes, cells))
    cells = std::move(improved);
}

} // namespace mlir::grid::core

//===- Order.cpp - Tilings of a graph's loops -----------------------------===//

#include "Order.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::grid::core {

using Role = GroupOrder::Role;

Order getSourceOrder(const Graph &graph) {
  Order order;
  for (const Group &group : graph.groups) {
    GroupOrder &own = order.emplace_back();
    own.numKept = group.numSharedLoops;
    for (unsigned loop : llvm::seq(group.getDepth()))
      own.tileLoops.push_back({loop});
  }
  return order;
}

/// A random tile size, roughly log-uniform.
static uint32_t drawSize(uint32_t extent, Random &random) {
  uint32_t least = 1 << random.below(llvm::Log2_32(extent) + 1);
  return std::min(extent, least + random.below(least));
}

/// Sorts the tile sizes of each source loop in decreasing order, and drops the
/// tile loops that would have a single iteration.
static void normalizeTileLoops(const Group &group, GroupOrder &order) {
  SmallVector<uint32_t> sizes(group.extents);
  for (auto *tileLoop = order.tileLoops.begin();
       tileLoop != order.tileLoops.end(); ++tileLoop)
    for (TileLoop &later :
         llvm::make_range(tileLoop + 1, order.tileLoops.end()))
      if (later.loop == tileLoop->loop && later.size > tileLoop->size)
        std::swap(later.size, tileLoop->size);
  llvm::erase_if(order.tileLoops, [&](const TileLoop &tileLoop) {
    uint32_t around = sizes[tileLoop.loop];
    sizes[tileLoop.loop] = std::min(around, tileLoop.size);
    return tileLoop.size >= around;
  });
}

void randomizeTiling(const Group &group, GroupOrder &order, Random &random) {
  order = {};
  for (bool isInner : {false, true}) {
    size_t first = order.tileLoops.size();
    for (auto [loop, extent] : llvm::enumerate(group.extents)) {
      size_t place = first + random.below(loop + 1);
      order.tileLoops.insert(order.tileLoops.begin() + place,
                             {static_cast<unsigned>(loop),
                              isInner ? 1 : drawSize(extent, random)});
    }
  }
  normalizeTileLoops(group, order);
}

void mutate(const Group &group, GroupOrder &order, Random &random) {
  SmallVectorImpl<TileLoop> &tileLoops = order.tileLoops;
  if (tileLoops.empty() || order.role != Role::Tiled || random.below(12) == 0) {
    if (group.numSharedLoops > 0 && random.flip())
      order.numKept = random.below(group.numSharedLoops + 1);
    else
      order.role = static_cast<Role>(random.below(4));
    return;
  }
  TileLoop *tileLoop = &tileLoops[random.below(tileLoops.size())];
  TileLoop chosen = *tileLoop;
  uint32_t extent = group.extents[chosen.loop];
  switch (random.below(chosen.size == 1 ? 4 : 10)) {
  case 0:
  case 1:
    tileLoops.erase(tileLoop);
    tileLoops.insert(tileLoops.begin() + random.below(tileLoops.size() + 1),
                     chosen);
    break;
  case 2: {
    size_t place = random.below(tileLoop - tileLoops.begin() + 1);
    tileLoops.insert(tileLoops.begin() + place,
                     {chosen.loop, drawSize(extent, random)});
    break;
  }
  case 3:
    tileLoop->snakes = !chosen.snakes;
    break;
  case 4:
    tileLoop->remainder = static_cast<TileLoop::Remainder>(random.below(4));
    break;
  case 5:
    tileLoops.erase(tileLoop);
    break;
  case 6:
  case 7:
    tileLoop->size += 1 + random.below(chosen.size / 2);
    break;
  default:
    tileLoop->size -= 1 + random.below(llvm::divideCeil(chosen.size, 3));
  }
  normalizeTileLoops(group, order);
}

/// Which tile of a range of `length` holds `place`.
static uint32_t getTile(const TileLoop &tileLoop, uint32_t length,
                        uint32_t place) {
  auto count = static_cast<uint32_t>(llvm::divideCeil(length, tileLoop.size));
  bool isMirrored = tileLoop.remainder == TileLoop::Remainder::LargerLast ||
                    tileLoop.remainder == TileLoop::Remainder::ShortFirst;
  if (isMirrored)
    place = length - 1 - place;
  uint32_t small = length / count;
  uint32_t numLarge = length % count;
  uint32_t tile = place / tileLoop.size;
  if (tileLoop.remainder <= TileLoop::Remainder::LargerLast)
    tile = place < numLarge * (small + 1) ? place / (small + 1)
                                          : (place - numLarge) / small;
  return isMirrored ? count - 1 - tile : tile;
}

namespace {
/// Maps an iteration to its position in the tiled order, as a mixed-radix
/// number with a digit for each tile loop. Overflow only makes the order poor,
/// since every order is legal.
class Numbering {
public:
  Numbering(ArrayRef<TileLoop> tileLoops, ArrayRef<uint32_t> extents);

  uint64_t operator()(ArrayRef<uint32_t> point) const {
    uint64_t number = 0;
    uint32_t turns = 0;
    for (const Digit &digit : digits) {
      uint32_t tile = digit.loop < point.size()
                          ? digit.tiles[std::min<size_t>(
                                point[digit.loop], digit.tiles.size() - 1)]
                          : 0;
      number = number * digit.count +
               (digit.snakes && turns % 2 == 1 ? digit.count - 1 - tile : tile);
      turns += tile;
    }
    return number;
  }

private:
  struct Digit : TileLoop {
    /// The tile of each value of the source loop.
    std::vector<uint32_t> tiles;
    uint32_t count = 1;
  };
  std::vector<Digit> digits;
};

struct SequenceEntry {
  auto operator<=>(const SequenceEntry &) const = default;

  /// The sort key. `outer` encodes the nest, its kept loops and the `Tiled`
  /// group; `inner` is the position within that group's tile loops.
  uint64_t outer;
  uint64_t inner;
  Id step;
};
} // namespace

Numbering::Numbering(ArrayRef<TileLoop> tileLoops, ArrayRef<uint32_t> extents) {
  // For each loop, where its tiles so far end.
  auto ends = llvm::map_to_vector(
      extents, [](uint32_t extent) { return std::vector{extent}; });
  for (const TileLoop &tileLoop : tileLoops) {
    Digit &digit = digits.emplace_back(tileLoop);
    uint32_t first = 0;
    for (uint32_t end : std::exchange(ends[tileLoop.loop], {})) {
      for (uint32_t value = first; value < end; ++value) {
        uint32_t tile = getTile(tileLoop, end - first, value - first);
        if (value > first && tile != digit.tiles.back())
          ends[tileLoop.loop].push_back(value);
        digit.tiles.push_back(tile);
        digit.count = std::max(digit.count, tile + 1);
      }
      ends[tileLoop.loop].push_back(first = end);
    }
  }
}

/// Inserts each eager instance right after the last instance that it depends
/// on.
static void addEager(const Graph &graph, const Order &order,
                     std::vector<Id> &sequence) {
  std::vector<uint32_t> positions(graph.program.size());
  for (auto [position, step] : llvm::enumerate(sequence))
    positions[step] = position + 1;
  for (Id step : llvm::seq(graph.program.size()))
    for (Id operand : graph.program.getOperands(step))
      positions[step] = std::max(positions[step], positions[operand]);
  std::vector<SequenceEntry> entries;
  for (auto [position, step] : llvm::enumerate(sequence))
    entries.push_back({position + 1, 0, step});
  for (auto [group, own] : llvm::zip_equal(graph.groups, order))
    if (own.role == Role::Eager)
      for (Id step : group.steps)
        if (positions[step] > 0)
          entries.push_back({positions[step], 1, step});
  std::ranges::sort(entries);
  sequence.clear();
  for (const SequenceEntry &entry : entries)
    sequence.push_back(entry.step);
}

std::vector<Id> getSequence(const Graph &graph, const Order &order) {
  constexpr unsigned kNestShift = 48;
  std::vector<SequenceEntry> entries;
  size_t head = 0;
  std::optional<size_t> leader;
  for (auto [index, group, own] : llvm::enumerate(graph.groups, order)) {
    if (own.role == Role::Lazy || own.role == Role::Eager)
      continue;
    if (own.role == Role::Tiled || !leader)
      leader = index;
    const Group &leading = graph.groups[*leader];
    while (graph.groups[head].nest != leading.nest)
      ++head;
    Numbering number(order[*leader].tileLoops, leading.extents);
    size_t numKept = std::min<size_t>(order[head].numKept, group.getDepth());
    for (auto [instance, step] : llvm::enumerate(group.steps)) {
      ArrayRef<uint32_t> point = group.getPoint(instance);
      uint64_t kept = 0;
      for (size_t loop = 0; loop < numKept; ++loop)
        kept = kept * leading.extents[loop] + point[loop];
      entries.push_back({(uint64_t{leading.nest} << kNestShift) +
                             kept * order.size() + *leader,
                         number(point), step});
    }
  }
  if (!std::ranges::is_sorted(entries))
    std::ranges::sort(entries);
  std::vector<Id> sequence;
  sequence.reserve(entries.size());
  for (const SequenceEntry &entry : entries)
    sequence.push_back(entry.step);
  if (std::ranges::count(order, Role::Eager, &GroupOrder::role) > 0)
    addEager(graph, order, sequence);
  return sequence;
}

} // namespace mlir::grid::core

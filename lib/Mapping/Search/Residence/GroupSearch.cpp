//===- GroupSearch.cpp - The tiles of one fused group ---------------------===//

#include "GroupSearch.h"
#include "../../Tuning.h"

#include "gridloom/Dialect/Program.h"

#include "llvm/Support/MathExtras.h"

namespace mlir::grid::tiling {

using fusion::Span;
using fusion::Window;
using llvm::divideCeilSigned;
using llvm::divideFloorSigned;

namespace {
/// What the tiles take of a box.
struct Coverage {
  Coverage(ArrayRef<Span> spans, ArrayRef<Interval> box,
           ArrayRef<int64_t> counts);

  /// The tiles that have some of it, and the most of each dimension in one.
  double runs = 1;
  Sizes extents;
  /// The share of those runs and extents that is really there.
  double fill = 1;
};
} // namespace

Coverage::Coverage(ArrayRef<Span> spans, ArrayRef<Interval> box,
                   ArrayRef<int64_t> counts) {
  Sizes visits(counts);
  for (auto [span, range] : llvm::zip_equal(spans, box)) {
    int64_t extent =
        extents.emplace_back(std::min(span.getWidth(), range.size()));
    if (!span.moves())
      continue;
    int64_t first = std::max<int64_t>(
        divideFloorSigned(range.min - span.end, span.step) + 1, 0);
    int64_t last =
        std::min(divideFloorSigned(range.max - span.first, span.step),
                 counts[span.loop] - 1);
    int64_t count = visits[span.loop] = std::max<int64_t>(last - first + 1, 1);
    int64_t outside =
        std::max<int64_t>(range.min - first * span.step - span.first, 0) +
        std::max<int64_t>(last * span.step + span.end - 1 - range.max, 0);
    fill *= std::clamp(real(count * span.getWidth() - outside) /
                           real(count * extent),
                       0.0, 1.0);
  }
  runs = real(getVolume(visits));
}

GroupSearch::GroupSearch(const fusion::Group &group, GroupSetting setting,
                         Roofline &roofline, Metrics weights)
    : group(group), setting(std::move(setting)), roofline(roofline),
      weights(weights) {}

std::optional<Metrics> GroupSearch::price(const Tiling &tiling,
                                          const Tiles &tiles, Capacity room) {
  Metrics total;
  SmallVector<bool, 16> isNear(ArrayRef(setting.isResident));
  auto add = [&](unsigned array, const Window &window) {
    isNear[array] = true;
    if (!window.isLoaded && !window.isStored)
      return;
    Coverage moved(
        window.getFresh(), window.limits,
        ArrayRef(tiles.counts).take_front(fusion::getDepth(window.spans)));
    total += roofline.getMove(real(getVolume(moved.extents)) * moved.fill,
                              getElementBytes(window.array.getType())) *
             (window.isLoaded && window.isStored ? 2 * moved.runs : moved.runs);
  };
  Footprint taken = tiles.footprint;
  for (Tiling::Kept input : tiling.kept) {
    Window window = group.getWindow(tiling, tiles, input);
    taken += window.getFootprint();
    add(input.array, window);
  }
  int64_t left = room.amount - room.measure(taken);
  if (left < setting.reserve)
    return std::nullopt;
  for (auto [array, window] : llvm::enumerate(tiles.windows))
    if (window)
      add(array, *window);

  auto softmax = tiling.isOnline ? group.findSoftmax() : std::nullopt;
  if (softmax)
    isNear[group.members[softmax->divide].write.array] = true;
  for (auto [index, member, priced] :
       llvm::enumerate(group.members, setting.kernels)) {
    if (member.isBorder || (softmax && index == softmax->divide))
      continue;
    Coverage own(tiles.loops[index], member.box.ranges,
                 ArrayRef(tiles.counts).take_front(tiles.depths[index]));
    Load load{priced.problem, own.extents};
    for (const View &view : priced.kernel->views)
      load.isStreamed.push_back(
          !isNear[std::ranges::find(group.arrays, view.array,
                                    &fusion::Group::Array::value) -
                  group.arrays.begin()]);
    load.goesOn = index + 1 == group.members.size() && !tiling.cuts.empty() &&
                  group.isReduction(tiling.cuts.back().loop);
    // A partial tile leaves some processors idle, and so saves less time.
    Metrics cost = roofline.get(load, left) * own.runs;
    cost.energy *= own.fill;
    cost.steps *= (1 + own.fill) / 2;
    total += cost;
  }
  return total;
}

Metrics GroupSearch::getIdeal() {
  std::optional<Tiles> tiles = group.tile({});
  if (!tiles)
    return {};
  Tiling whole;
  for (auto [number, array] : llvm::enumerate(group.arrays))
    if (array.writers.empty() && !array.staysPut && array.readers.size() > 1)
      whole.kept.push_back({static_cast<unsigned>(number), 0});
  return price(whole, *tiles, {int64_t{1} << 60, setting.room.unit})
      .value_or(Metrics());
}

/// The depths at which a window on `array` would spare some traffic: where no
/// loop around it loads it again, and where it is smallest.
static SmallVector<unsigned, 2>
getUsefulDepths(const fusion::Group::Array &array, ArrayRef<Span> need,
                const fusion::GroupTiles &tiles, bool slides) {
  unsigned natural = fusion::getDepth(need);
  unsigned once = 0;
  while (llvm::any_of(need, [&](const Span &span) {
    return span.moves() && span.loop == once;
  }))
    ++once;
  SmallVector<unsigned, 2> depths;
  if (once < natural)
    depths.push_back(once);
  if (array.readers.size() > 1 ||
      tiles.depths[array.readers.front()] > natural ||
      (slides && llvm::any_of(need, std::mem_fn(&Span::overlaps))))
    depths.push_back(natural);
  return depths;
}

std::optional<double> GroupSearch::offer(Tiling tiling, const Tiles &tiles) {
  if (!smallest || tiles.footprint.bytes < smallest->footprint.bytes)
    smallest = tiles;
  std::optional<Metrics> cost = price(tiling, tiles, setting.room);
  if (!cost)
    return std::nullopt;
  // The smallest first, since they take the least from the others.
  SmallVector<std::tuple<int64_t, unsigned, unsigned>> inputs;
  for (auto [number, array, need] : llvm::enumerate(group.arrays, tiles.needs))
    if (array.writers.empty() && !array.staysPut && need)
      for (unsigned depth : getUsefulDepths(array, *need, tiles, tiling.slides))
        inputs.emplace_back(
            group
                .getWindow(tiling, tiles,
                           {static_cast<unsigned>(number), depth})
                .getFootprint()
                .bytes,
            number, depth);
  llvm::sort(inputs);
  for (auto [bytes, array, depth] : inputs) {
    Tiling more = tiling;
    llvm::erase_if(more.kept,
                   [&](Tiling::Kept each) { return each.array == array; });
    more.kept.push_back({array, depth});
    if (std::optional<Metrics> other = price(more, tiles, setting.room);
        other && other->weigh(weights) <
                     cost->weigh(weights) * (1 - kTuning.leastWindowGain)) {
      tiling = std::move(more);
      cost = other;
    }
  }
  if (!best || cost->weigh(weights) < best->cost.weigh(weights))
    best = {std::move(tiling), *cost};
  return cost->weigh(weights);
}

std::optional<double> GroupSearch::offerVariants(Tiling tiling) {
  std::optional<double> least;
  bool hasHalo = false;
  auto attempt = [&] {
    std::optional<Tiles> tiles = group.tile(tiling);
    if (!tiles)
      return;
    for (const std::optional<fusion::Spans> &need : tiles->needs)
      hasHalo |=
          need && llvm::any_of(*need, [&](const Span &span) {
            return span.overlaps() && span.loop + 1 == tiling.cuts.size();
          });
    if (std::optional<double> score = offer(tiling, *tiles))
      least = std::min(least.value_or(*score), *score);
  };
  attempt();
  tiling.isOnline = hasSoftmax && group.isReduction(tiling.cuts.back().loop);
  tiling.slides = hasHalo && !tiling.isOnline;
  if (tiling.slides || tiling.isOnline)
    attempt();
  return least;
}

/// Descending, for ever more tiles. Those that divide the extent are all there
/// while the tiles are few.
static Sizes getSizes(int64_t extent) {
  constexpr int64_t kFewTiles = 16;
  Sizes sizes;
  for (int64_t count = 2; count < extent;) {
    if (extent % count == 0 || llvm::popcount<uint64_t>(count) == 1 ||
        (count % 3 == 0 && llvm::popcount<uint64_t>(count / 3) == 1))
      sizes.push_back(divideCeilSigned(extent, count));
    count += count < kFewTiles ? 1 : llvm::bit_floor<uint64_t>(count) / 2;
  }
  sizes.push_back(1);
  sizes.erase(llvm::unique(sizes), sizes.end());
  return sizes;
}

int64_t GroupSearch::addCut(const Tiling &outer, unsigned loop) {
  Tiling tiling = outer;
  tiling.cuts.push_back({loop, 1});
  std::optional<double> last = offerVariants(tiling);
  if (!last)
    return 0;
  std::pair<double, int64_t> least = {*last, 1};
  last.reset();
  unsigned misses = 0;
  for (int64_t size : getSizes(group.members.back().box.ranges[loop].size())) {
    if (size == 1 || misses == kTuning.cutPatience)
      break;
    tiling.cuts.back().size = size;
    std::optional<double> score = offerVariants(tiling);
    if (!score)
      continue;
    misses = last && *score >= *last ? misses + 1 : 0;
    last = std::min(last.value_or(*score), *score);
    least = std::min(least, {*score, size});
  }
  return least.second;
}

// A further cut lets the tiles of an earlier loop be larger than they could be
// alone, or lets a single iteration of that loop fit.
void GroupSearch::explore(const Tiling &outer, ArrayRef<unsigned> loops) {
  constexpr size_t kMostCuts = 3;
  auto alone = llvm::map_to_vector(
      loops, [&](unsigned loop) { return addCut(outer, loop); });
  if (outer.cuts.size() + 1 == kMostCuts ||
      (!outer.cuts.empty() && outer.cuts.back().size > 1))
    return;
  for (auto [index, loop] : llvm::enumerate(loops.drop_back())) {
    int64_t extent = group.members.back().box.ranges[loop].size();
    for (int64_t size = extent; size > 1;) {
      size = divideCeilSigned(size, 2);
      if ((best && best->cost.weigh(weights) <= ideal * kTuning.nearIdeal) ||
          (size <= alone[index] && alone[index] > 1))
        break;
      Tiling tiling = outer;
      tiling.cuts.push_back({loop, size});
      explore(tiling, loops.drop_front(index + 1));
    }
  }
}

std::optional<GroupChoice> GroupSearch::run(bool mayBeWhole) {
  ideal = getIdeal().weigh(weights);
  if (std::optional<Tiles> tiles = mayBeWhole ? group.tile({}) : std::nullopt)
    offer({}, *tiles);
  if (SmallVector<unsigned> loops = group.getLoops();
      !loops.empty() && group.isConnected())
    explore({}, loops);
  return best;
}

} // namespace mlir::grid::tiling

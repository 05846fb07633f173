//===- Pictures.cpp - Layouts, sampled for drawing ------------------------===//

#include "Pictures.h"

#include "../Homes.h"
#include "Blocks.h"

#include "llvm/ADT/MapVector.h"

#include <set>

namespace json = llvm::json;

namespace mlir::grid {

static constexpr size_t kMaxPictures = 12;
static constexpr int64_t kMaxSamples = 96;
static constexpr int64_t kMaxVectorSamples = 512;

namespace {
/// Evenly spaced values of one subscript, from 0 up to `span`.
struct Axis {
  size_t subscript;
  int64_t span;
  int64_t samples;
};
} // namespace

/// At most two, and by preference subscripts that decide the home.
static SmallVector<Axis, 2> chooseAxes(LayoutAttr layout,
                                       ArrayRef<int64_t> shape) {
  SmallVector<int64_t> periods = getPeriods(layout, shape);
  auto subscripts = llvm::to_vector(llvm::seq(shape.size()));
  llvm::sort(subscripts, [&](size_t a, size_t b) {
    return std::tuple(periods[a] == 1, shape[a] == 1, a) <
           std::tuple(periods[b] == 1, shape[b] == 1, b);
  });
  subscripts.truncate(std::min<size_t>(shape.size(), 2));
  llvm::sort(subscripts);

  int64_t limit = shape.size() == 1 ? kMaxVectorSamples : kMaxSamples;
  return llvm::map_to_vector<2>(subscripts, [&](size_t k) {
    // Samples from many periods of a cyclic layout would show a false pattern.
    int64_t span = shape[k];
    if (periods[k] > 1)
      span = std::min(span, std::max(2 * periods[k], kMaxSamples));
    return Axis{k, span, std::min(span, limit)};
  });
}

/// The row-major number of each sample's home, or -1.
static std::vector<int64_t> sampleHomes(const ArraySummary &array,
                                        ArrayRef<Axis> axes, Geometry grid) {
  int64_t count = 1;
  for (const Axis &axis : axes)
    count *= axis.samples;
  std::vector<int64_t> homes;
  SmallVector<int64_t> subscripts(array.type.getRank());
  for (int64_t rest : llvm::seq(count)) {
    for (auto [subscript, span, samples] : llvm::reverse(axes)) {
      subscripts[subscript] = rest % samples * span / samples;
      rest /= samples;
    }
    std::optional<Point> home = findHome(array.layout, subscripts, grid);
    homes.push_back(home ? grid.indexOf(*home) : -1);
  }
  return homes;
}

/// The cells of the drawn grid in which some of the array lives.
static std::set<unsigned> findCells(const ArraySummary &array, Geometry grid) {
  Blocks blocks = Blocks::forArrows(grid);
  Curve curve = array.layout.getCurve();
  llvm::BitVector homes = *findHomes(array.layout, array.type.getShape(), grid);
  std::set<unsigned> cells;
  for (int64_t k : homes.set_bits())
    cells.insert(blocks.getCell(curve == Curve::None ? grid.pointAt(k)
                                                     : *grid.locate(curve, k)));
  return cells;
}

json::Array pictureLayouts(ArrayRef<ArraySummary> arrays, Geometry grid) {
  llvm::MapVector<std::pair<Attribute, ArrayRef<int64_t>>, std::vector<size_t>>
      groups;
  for (auto [k, array] : llvm::enumerate(arrays))
    if (array.homes > 0)
      groups[{array.layout, array.type.getShape()}].push_back(k);

  json::Array pictures;
  for (const auto &[key, members] :
       groups.getArrayRef().take_front(kMaxPictures)) {
    const ArraySummary &array = arrays[members.front()];
    SmallVector<Axis, 2> axes = chooseAxes(array.layout, array.type.getShape());
    json::Array described;
    for (auto [subscript, span, samples] : axes)
      described.push_back(
          json::Object{{"subscript", subscript},
                       {"extent", array.type.getDimSize(subscript)},
                       {"span", span},
                       {"samples", samples}});
    pictures.push_back(
        json::Object{{"arrays", members},
                     {"axes", std::move(described)},
                     {"homes", sampleHomes(array, axes, grid)},
                     {"cells", json::Array(findCells(array, grid))}});
  }
  return pictures;
}

} // namespace mlir::grid

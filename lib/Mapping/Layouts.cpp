//===- Layouts.cpp - The layouts that the search tries --------------------===//

#include "Layouts.h"

#include <numeric>

namespace mlir::grid {

AffineMap getOrigin(MLIRContext *context, unsigned numDims, Curve curve) {
  return AffineMap::get(
      numDims, 0,
      Exprs(getNumCoordinates(curve), getAffineConstantExpr(0, context)),
      context);
}

double getSpan(MemRefType type, AffineMap layout) {
  SmallVector<Interval> words;
  for (int64_t extent : type.getShape())
    words.push_back({0, extent - 1});
  return getSpread(layout, words);
}

/// Blocks whose sizes differ by at most one, on as many processors as there are
/// words for.
static AffineExpr getBlocks(MemRefType type, unsigned dim, int64_t processors) {
  int64_t extent = type.getDimSize(dim);
  if (processors == 1)
    return getAffineConstantExpr(0, type.getContext());
  processors = std::min(processors, extent);
  int64_t common = std::gcd(processors, extent);
  return (getAffineDimExpr(dim, type.getContext()) * (processors / common))
      .floorDiv(extent / common);
}

SmallVector<AffineMap> getBlockLayouts(MemRefType type,
                                       const Topology &topology) {
  MLIRContext *context = type.getContext();
  if (type.getNumElements() <= 1)
    return {getOrigin(context, type.getRank(), topology.curve)};
  SmallVector<unsigned> dims;
  for (auto [dim, extent] : llvm::enumerate(type.getShape()))
    if (extent > 1)
      dims.push_back(dim);

  // The key puts wide spans first, then long dimensions, then the order here.
  using Key = std::tuple<double, int64_t, size_t>;
  SmallVector<std::pair<Key, AffineMap>> ranked;
  auto add = [&](ArrayRef<AffineExpr> axes, int64_t words) {
    auto layout = AffineMap::get(type.getRank(), 0, axes, context);
    if (!llvm::is_contained(llvm::make_second_range(ranked), layout))
      ranked.push_back(
          {{-getSpan(type, layout), -words, ranked.size()}, layout});
  };
  AffineExpr zero = getAffineConstantExpr(0, context);
  Geometry grid = topology.grid;
  for (unsigned first : dims) {
    int64_t extent = type.getDimSize(first);
    if (topology.curve != Curve::None) {
      add(getBlocks(type, first, grid.size()), extent);
      continue;
    }
    AffineExpr rows = getBlocks(type, first, grid.rows);
    for (unsigned second : dims)
      if (second != first)
        add({rows, getBlocks(type, second, grid.cols)},
            extent * type.getDimSize(second));
    if (dims.size() == 1) {
      AffineExpr cols = getBlocks(type, first, grid.cols);
      add({rows, cols}, extent);
      add({rows, zero}, extent);
      add({zero, cols}, extent);
    }
  }
  llvm::sort(ranked, llvm::less_first());
  return llvm::to_vector(llvm::make_second_range(ranked));
}

} // namespace mlir::grid

//===- Layouts.cpp - The layouts that the search tries --------------------===//

#include "Layouts.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"

#include <cmath>
#include <numeric>

namespace mlir::grid {

SmallVector<Value> getLargestArguments(func::FuncOp function) {
  SmallVector<Value> largest;
  int64_t most = 2;
  for (BlockArgument argument : function.getArguments()) {
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (!type || type.getNumElements() < most ||
        function.getArgAttr(argument.getArgNumber(), GridDialect::kResultAttr))
      continue;
    if (type.getNumElements() > most)
      largest.clear();
    most = type.getNumElements();
    largest.push_back(argument);
  }
  return largest;
}

SmallVector<LayoutRule> getLayoutRules(func::FuncOp function) {
  DenseMap<Value, LayoutRule> rules;
  for (Value array : getLargestArguments(function))
    rules[array] = LayoutRule::Spanning;
  for (Operation &op : function.getOps())
    if (isPrimitive(&op))
      for (Value array : getPrimitiveArrays(&op))
        rules[array] = LayoutRule::Blocks;
  function.walk([&](StmtOp statement) {
    if (statement.getNumOperands() == 0 && isOpaque(statement))
      statement.walk([&](Operation *op) {
        for (Value operand : op->getOperands())
          rules[operand] = LayoutRule::Origin;
      });
  });
  return llvm::map_to_vector(getArrays(function), [&](Value array) {
    return getLayout(array) ? LayoutRule::Pinned : rules.lookup(array);
  });
}

AffineMap getOrigin(MLIRContext *context, unsigned numDims, Curve curve) {
  return AffineMap::get(
      numDims, 0,
      Exprs(getNumCoordinates(curve), getAffineConstantExpr(0, context)),
      context);
}

void setLayouts(ArrayRef<Value> arrays, Curve curve,
                ArrayRef<AffineMap> layouts) {
  for (auto [array, layout] : llvm::zip_equal(arrays, layouts))
    if (!getLayout(array))
      setLayout(array, LayoutAttr::get(array.getContext(), curve, layout));
}

Footprint getHomeSize(Value array, AffineMap layout) {
  auto type = cast<MemRefType>(array.getType());
  return Footprint::get(
      std::llround(std::ceil(static_cast<double>(type.getNumElements()) /
                             getSpan(array, layout))),
      getElementBytes(type));
}

AffineExpr getBlocks(AffineExpr index, int64_t extent, int64_t processors) {
  if (processors == 1)
    return getAffineConstantExpr(0, index.getContext());
  processors = std::min(processors, extent);
  int64_t common = std::gcd(processors, extent);
  return (index * (processors / common)).floorDiv(extent / common);
}

static AffineExpr getBlocks(MemRefType type, unsigned dim, int64_t processors) {
  return getBlocks(getAffineDimExpr(dim, type.getContext()),
                   type.getDimSize(dim), processors);
}

namespace {
/// A way to spread one or two dimensions of an array along an axis.
struct Cut {
  AffineExpr coordinate;
  unsigned dim;
  std::optional<unsigned> minor;

  bool uses(unsigned other) const { return dim == other || minor == other; }
};
} // namespace

static SmallVector<Cut> listCuts(MemRefType type, ArrayRef<unsigned> dims,
                                 const Topology &topology, unsigned axis) {
  int64_t processors = topology.getExtents()[axis];
  int64_t block = topology.blocks[axis];
  SmallVector<Cut> cuts;
  for (auto [index, dim] : llvm::enumerate(dims)) {
    int64_t extent = type.getDimSize(dim);
    AffineExpr dealt = getAffineDimExpr(dim, type.getContext())
                           .floorDiv(std::max<int64_t>(block, 1));
    if (block == 0)
      cuts.push_back({getBlocks(type, dim, processors), dim});
    else
      cuts.push_back(
          {extent > block * processors ? dealt % processors : dealt, dim});
    // A short dimension shares its axis with the next, unless the other axis
    // needs that.
    if (block == 0 && 2 * extent <= processors && index + 1 < dims.size() &&
        dims.size() > topology.getExtents().size()) {
      unsigned next = dims[index + 1];
      int64_t parts = std::min(processors / extent, type.getDimSize(next));
      cuts.push_back({dealt * parts + getBlocks(type, next, parts), dim, next});
    }
  }
  return cuts;
}

SmallVector<AffineMap> getBlockLayouts(Value array, const Topology &topology) {
  auto type = cast<MemRefType>(array.getType());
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
          {{-getSpan(array, layout), -words, ranked.size()}, layout});
  };
  AffineExpr zero = getAffineConstantExpr(0, context);
  for (const Cut &first : listCuts(type, dims, topology, 0)) {
    int64_t extent = type.getDimSize(first.dim);
    if (topology.curve != Curve::None) {
      add(first.coordinate, extent);
      continue;
    }
    for (const Cut &second : listCuts(type, dims, topology, 1)) {
      if (dims.size() == 1) {
        add({first.coordinate, second.coordinate}, extent);
        add({first.coordinate, zero}, extent);
        add({zero, second.coordinate}, extent);
      } else if (!first.uses(second.dim) &&
                 !(second.minor && first.uses(*second.minor))) {
        add({first.coordinate, second.coordinate},
            extent * type.getDimSize(second.dim));
      }
    }
  }
  llvm::sort(ranked, llvm::less_first());
  return llvm::to_vector(llvm::make_second_range(ranked));
}

SmallVector<AffineMap> listLayouts(Value array, LayoutRule rule,
                                   const Topology &topology) {
  if (rule == LayoutRule::Pinned)
    return {getLayout(array).getMap()};
  if (rule == LayoutRule::Origin)
    return {getOrigin(array.getContext(),
                      cast<MemRefType>(array.getType()).getRank(),
                      topology.curve)};
  if (rule == LayoutRule::Blocks)
    return {getBlockLayouts(array, {topology.grid, topology.curve}).front()};
  SmallVector<AffineMap> layouts = getBlockLayouts(array, topology);
  double widest = getSpan(array, layouts.front());
  if (rule == LayoutRule::Spanning)
    llvm::erase_if(layouts, [&](AffineMap layout) {
      return getSpan(array, layout) < widest;
    });
  return layouts;
}

AffineMap alignLayout(Value array, const Topology &topology,
                      AffineMap subscripts, AffineMap place,
                      ArrayRef<Interval> loops, bool atLast) {
  auto type = cast<MemRefType>(array.getType());
  MLIRContext *context = type.getContext();
  Exprs coordinates = llvm::map_to_vector(loops, [&](Interval range) {
    return getAffineConstantExpr(atLast ? range.max : range.min, context);
  });
  for (auto [dim, subscript] : llvm::enumerate(subscripts.getResults())) {
    AffineTerms terms(subscript);
    if (terms.factors.empty())
      continue;
    auto [atom, factor] = terms.factors.front();
    auto loop = dyn_cast<AffineDimExpr>(atom);
    if (terms.factors.size() > 1 || !loop || std::abs(factor) != 1)
      return {};
    coordinates[loop.getPosition()] =
        (getAffineDimExpr(dim, context) - terms.constant) * factor;
  }

  Exprs axes = applyMap(place, coordinates);
  for (auto [axis, extent] : llvm::zip_equal(axes, topology.getExtents())) {
    axis = simplifyTerms(axis);
    Interval bounds = getInterval(axis, getWordRanges(type));
    if (bounds.min < 0 || bounds.max >= extent)
      return {};
  }
  return AffineMap::get(type.getRank(), 0, axes, context);
}

} // namespace mlir::grid

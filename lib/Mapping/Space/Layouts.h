//===- Layouts.h - The layouts that the search tries ------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SPACE_LAYOUTS_H
#define GRIDLOOM_LIB_MAPPING_SPACE_LAYOUTS_H

#include "Topology.h"

#include "gridloom/Machine/Capacity.h"

namespace mlir::grid {

/// What a function demands of the layout of one of its arrays.
enum class LayoutRule : uint8_t {
  Free,
  /// It is among the largest arguments, which must span the grid.
  Spanning,
  /// A primitive uses it in a way that the estimate does not see.
  Blocks,
  /// Code that is not affine uses it, on the first processor.
  Origin,
  /// It has a layout already.
  Pinned
};

/// The largest of the source's arguments.
SmallVector<Value> getLargestArguments(func::FuncOp function);

/// The rule for each of the function's arrays.
SmallVector<LayoutRule> getLayoutRules(func::FuncOp function);

/// Everything on the first processor, from `numDims` dimensions.
AffineMap getOrigin(MLIRContext *context, unsigned numDims, Curve curve);

/// The block of an `index` from 0 up to `extent`. Their sizes differ by at most
/// one, on as many processors as there are indices for.
AffineExpr getBlocks(AffineExpr index, int64_t extent, int64_t processors);

/// Blocks of an array along the axes, those over most processors first.
SmallVector<AffineMap> getBlockLayouts(Value array, const Topology &topology);

/// Those that `rule` allows, in the same order.
SmallVector<AffineMap> listLayouts(Value array, LayoutRule rule,
                                   const Topology &topology);

/// The layout that puts each word where a statement at `place` first or last
/// names it by `subscripts`. Null if that is no regular map onto the grid.
AffineMap alignLayout(Value array, const Topology &topology,
                      AffineMap subscripts, AffineMap place,
                      ArrayRef<Interval> loops, bool atLast);

/// Gives each of `arrays` its layout, unless it has one.
void setLayouts(ArrayRef<Value> arrays, Curve curve,
                ArrayRef<AffineMap> layouts);

/// What a processor holds of an array, on average over those that hold any.
Footprint getHomeSize(Value array, AffineMap layout);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SPACE_LAYOUTS_H

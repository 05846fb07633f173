//===- Layouts.h - The layouts that the search tries ------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_LAYOUTS_H
#define GRIDLOOM_LIB_MAPPING_LAYOUTS_H

#include "Topology.h"

namespace mlir::grid {

/// Everything on the first processor, from `numDims` dimensions.
AffineMap getOrigin(MLIRContext *context, unsigned numDims, Curve curve);

/// Blocks of an array along the axes, those over most processors first.
SmallVector<AffineMap> getBlockLayouts(MemRefType type,
                                       const Topology &topology);

/// The layout that puts each word where a statement at `place` first or last
/// names it by `subscripts`. Null if that is no regular map onto the grid.
AffineMap alignLayout(MemRefType type, const Topology &topology,
                      AffineMap subscripts, AffineMap place,
                      ArrayRef<Interval> loops, bool atLast);

/// The processors that hold some of an array.
double getSpan(MemRefType type, AffineMap layout);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_LAYOUTS_H

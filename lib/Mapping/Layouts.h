//===- Layouts.h - The layouts that the search tries ------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_LAYOUTS_H
#define GRIDLOOM_LIB_MAPPING_LAYOUTS_H

#include "Estimate.h"

namespace mlir::grid {

/// Everything on the first processor, from `numDims` dimensions.
AffineMap getOrigin(MLIRContext *context, unsigned numDims, Curve curve);

/// Even blocks of an array along the axes, those over most processors first.
SmallVector<AffineMap> getBlockLayouts(MemRefType type,
                                       const Topology &topology);

/// The processors that hold some of an array.
double getSpan(MemRefType type, AffineMap layout);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_LAYOUTS_H

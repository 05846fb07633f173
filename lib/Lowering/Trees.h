//===- Trees.h - Reductions and scans as quadrant trees ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_TREES_H
#define GRIDLOOM_LIB_LOWERING_TREES_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// The words that each processor needs for a `grid.reduce` or `grid.scan`,
/// besides its own word of the array.
int64_t getTreeWords(Operation *tree);

/// Replaces `tree` by rounds. `home` holds each processor's word of the array.
void lowerTree(Operation *tree, Value home);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_TREES_H

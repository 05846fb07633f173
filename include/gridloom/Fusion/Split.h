//===- Split.h - Nests taken apart, for fusion to join anew -----*- C++ -*-===//

#ifndef GRIDLOOM_FUSION_SPLIT_H
#define GRIDLOOM_FUSION_SPLIT_H

#include "gridloom/Accelerator/Kernel.h"

namespace mlir::grid::fusion {

/// Gives each of the `tasks` of `nest` a nest of its own.
void splitNest(NestOp nest, ArrayRef<tiling::Task> tasks);

/// Rewrites each nest that is affine except for subscripts loaded from memory.
/// It becomes affine nests, with `grid.read_rows` and `grid.write_rows` between
/// them.
void splitLookups(func::FuncOp function);

} // namespace mlir::grid::fusion

#endif // GRIDLOOM_FUSION_SPLIT_H

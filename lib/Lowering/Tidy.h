//===- Tidy.h - Generated code as people would write it ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_TIDY_H
#define GRIDLOOM_LIB_LOWERING_TIDY_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// Respells the loops, conditions, subscripts and messages of a tiled or later
/// nest. The same code runs, in the same order. Statements are left alone, as
/// is whatever depends on data. The search spares its candidates this work.
void tidy(NestOp nest);

/// Names `index`, if an op computes it, and passes it on.
OpFoldResult withName(OpFoldResult index, const Twine &name);

/// Names the computed bounds of `box` after their axes.
void nameBounds(const ProcessorBox &box);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_TIDY_H

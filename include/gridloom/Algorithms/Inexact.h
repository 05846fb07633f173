//===- Inexact.h - Where the grid may round otherwise -----------*- C++ -*-===//
//
// The plain loops that stand for grid ops carry these marks, from which the
// check learns how far a right result may lie from theirs. Neither changes what
// the loops compute.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_ALGORITHMS_INEXACT_H
#define GRIDLOOM_ALGORITHMS_INEXACT_H

#include "gridloom/Dialect/Arithmetic.h"

namespace mlir::grid {

/// Marks an op whose sum or product the grid may take in any order.
inline constexpr StringLiteral kReorderableAttr = "reorderable";

/// Marks an `arith.select` that always gives its first value, from which the
/// grid's may differ by as much as the second.
inline constexpr StringLiteral kInexactAttr = "inexact";

/// Marks the arithmetic that `root` is or holds as reorderable.
inline void markReorderable(Operation *root) {
  root->walk([](Operation *op) {
    if (isScalarOp(op))
      op->setAttr(kReorderableAttr, UnitAttr::get(op->getContext()));
  });
}

} // namespace mlir::grid

#endif // GRIDLOOM_ALGORITHMS_INEXACT_H

//===- Inexact.h - Marks where the grid may round differently ---*- C++ -*-===//
//
// The sequential loops that replace grid ops carry these attributes. They tell
// the check how far a correct result may be from the sequential one, and do not
// change what the loops compute.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_ALGORITHMS_INEXACT_H
#define GRIDLOOM_ALGORITHMS_INEXACT_H

#include "gridloom/Dialect/Arithmetic.h"

namespace mlir::grid {

/// Marks an op whose sum or product the grid may take in any order.
inline constexpr StringLiteral kReorderableAttr = "reorderable";

/// Marks an `arith.select` with a true condition. Its true value is the result,
/// and its false value bounds the grid's difference from that result.
inline constexpr StringLiteral kInexactAttr = "inexact";

/// Marks every scalar op in `root`, or `root` itself, as reorderable.
inline void markReorderable(Operation *root) {
  root->walk([](Operation *op) {
    if (isScalarOp(op))
      op->setAttr(kReorderableAttr, UnitAttr::get(op->getContext()));
  });
}

} // namespace mlir::grid

#endif // GRIDLOOM_ALGORITHMS_INEXACT_H

//===- Canonicalize.h - One spelling of each program ------------*- C++ -*-===//

#ifndef GRIDLOOM_CANONICAL_CANONICALIZE_H
#define GRIDLOOM_CANONICAL_CANONICALIZE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Undoes unrolling, tiling and the flattening of arrays in a function of nests
/// and statements. Each word gets the same operations in the same order.
void canonicalizeLoops(func::FuncOp function);

} // namespace mlir::grid

#endif // GRIDLOOM_CANONICAL_CANONICALIZE_H

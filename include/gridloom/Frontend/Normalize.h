//===- Normalize.h - From source to nests of statements ---------*- C++ -*-===//

#ifndef GRIDLOOM_FRONTEND_NORMALIZE_H
#define GRIDLOOM_FRONTEND_NORMALIZE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Rewrites a specialised source function, in place, as static affine nests of
/// statements over whole, unaliased arrays.
LogicalResult formNests(func::FuncOp function);

} // namespace mlir::grid

#endif // GRIDLOOM_FRONTEND_NORMALIZE_H

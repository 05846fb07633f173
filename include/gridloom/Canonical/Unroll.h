//===- Unroll.h - A nest for each outer iteration ---------------*- C++ -*-===//

#ifndef GRIDLOOM_CANONICAL_UNROLL_H
#define GRIDLOOM_CANONICAL_UNROLL_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// Unrolls the outermost loop of `nest` into separate nests, so that primitives
/// can be placed between them. Returns the new nests. If the loop has more than
/// `most` iterations, returns none and changes nothing.
SmallVector<NestOp> unrollOutermost(NestOp nest, int64_t most);

} // namespace mlir::grid

#endif // GRIDLOOM_CANONICAL_UNROLL_H

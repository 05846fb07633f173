//===- Unroll.h - A nest for each outer iteration ---------------*- C++ -*-===//

#ifndef GRIDLOOM_CANONICAL_UNROLL_H
#define GRIDLOOM_CANONICAL_UNROLL_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// Replaces `nest` by what its outermost loop runs in each iteration, so that
/// primitives can stand in between. Returns the new nests. Returns none, and
/// changes nothing, if that takes more than `most` iterations.
SmallVector<NestOp> unrollOutermost(NestOp nest, int64_t most);

} // namespace mlir::grid

#endif // GRIDLOOM_CANONICAL_UNROLL_H

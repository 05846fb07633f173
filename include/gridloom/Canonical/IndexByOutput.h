//===- IndexByOutput.h - Loops that follow the output -----------*- C++ -*-===//

#ifndef GRIDLOOM_CANONICAL_INDEXBYOUTPUT_H
#define GRIDLOOM_CANONICAL_INDEXBYOUTPUT_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// Where the only statement of a plain `nest` divides loops in the subscripts
/// that it writes, as through a reshaped view, tries to give it loops over
/// those subscripts instead. Each word gets the same operations in the same
/// order.
void indexByOutput(NestOp nest);

} // namespace mlir::grid

#endif // GRIDLOOM_CANONICAL_INDEXBYOUTPUT_H

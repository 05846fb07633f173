//===- Jam.h - Unroll-and-jam of independent loops --------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_JAM_H
#define GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_JAM_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Where independent iterations each hold a serial loop, such as the sums of a
/// matmul, runs that loop once for a whole tile of them. The tile's loops are
/// then innermost, where they vectorise and find their operands in the cache.
/// Every word still gets the same operations in the same order.
///
/// `function` has `scf` loops over memrefs, and no two of its arguments alias.
void jamIndependentLoops(func::FuncOp function);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_JAM_H

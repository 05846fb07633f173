//===- Sequential.h - Statements as plain loops -----------------*- C++ -*-===//

#ifndef GRIDLOOM_LOWERING_SEQUENTIAL_H
#define GRIDLOOM_LOWERING_SEQUENTIAL_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Rewrites a function of the Source to Placed stages as loops in the source's
/// order, without any op or attribute of the grid dialect.
LogicalResult makeSequential(func::FuncOp function);

} // namespace mlir::grid

#endif // GRIDLOOM_LOWERING_SEQUENTIAL_H

//===- Arguments.h - Values against a signature -----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_ARGUMENTS_H
#define GRIDLOOM_LIB_SIMULATOR_ARGUMENTS_H

#include "gridloom/Data/HostArray.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Checks that there is a value of the right type and shape for each argument.
LogicalResult verifyArguments(func::FuncOp function,
                              ArrayRef<HostArray> arguments);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_ARGUMENTS_H

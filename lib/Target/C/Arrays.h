//===- Arrays.h - The table of arguments and constants ----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_TARGET_C_ARRAYS_H
#define GRIDLOOM_LIB_TARGET_C_ARRAYS_H

#include "ControlLowering.h"

namespace mlir::grid::target {

/// The arguments in their order, and then the constants.
SmallVector<Value> listArrays(func::FuncOp function);

/// Makes the table `gridArrays`, which tells the runtime of each one's type,
/// file, home and data.
LogicalResult lowerArrays(CBuilder builder, const Program &program,
                          ArrayRef<Value> arrays);

} // namespace mlir::grid::target

#endif // GRIDLOOM_LIB_TARGET_C_ARRAYS_H

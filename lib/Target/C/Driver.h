//===- Driver.h - The sequence of rounds, in C ------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_TARGET_C_DRIVER_H
#define GRIDLOOM_LIB_TARGET_C_DRIVER_H

#include "ControlLowering.h"

namespace mlir::grid::target {

/// Makes the function `run`, which every rank runs, after those of its rounds.
/// `arrays` are the arguments and constants as the runtime numbers them.
LogicalResult lowerDriver(CBuilder builder, const Program &program,
                          ArrayRef<Value> arrays);

} // namespace mlir::grid::target

#endif // GRIDLOOM_LIB_TARGET_C_DRIVER_H

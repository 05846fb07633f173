//===- Rounds.h - The code of one processor, in C ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_TARGET_C_ROUNDS_H
#define GRIDLOOM_LIB_TARGET_C_ROUNDS_H

#include "ControlLowering.h"

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid::target {

/// The inputs of `slice` in the order in which its function takes them: the
/// coordinates, other scalars, and buffers.
SmallVector<Value> getParameters(RoundOp round, const Slice &slice);

/// Makes the function `name` of a slice of `round`. After those parameters it
/// takes the processor's part of each buffer that it accesses. `send` is the
/// runtime's function for a send from a processor.
LogicalResult lowerProcessor(CBuilder builder, const Program &program,
                             RoundOp round, const Slice &slice, StringRef name,
                             StringRef send);

} // namespace mlir::grid::target

#endif // GRIDLOOM_LIB_TARGET_C_ROUNDS_H

//===- Advance.h - The way from a mapping to messages -----------*- C++ -*-===//
//
// Each function does the work of one pass on any grid machine, and records the
// stage that it reaches.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_STAGES_ADVANCE_H
#define GRIDLOOM_STAGES_ADVANCE_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// Needs a function from the Mapped to the Placed stage.
LogicalResult tileFunction(func::FuncOp function);
/// Needs one in the Tiled or the Placed stage.
LogicalResult parallelizeFunction(func::FuncOp function);
/// Needs one in the Placed stage.
LogicalResult distributeFunction(func::FuncOp function);
/// Needs one in the Distributed stage, and leaves rounds.
LogicalResult lowerFunction(func::FuncOp function);

/// Runs the stages that a mapped function has not been through, up to `last`.
LogicalResult advance(func::FuncOp function, Stage last);

} // namespace mlir::grid

#endif // GRIDLOOM_STAGES_ADVANCE_H

//===- Stages.h - From a mapped nest to messages ----------------*- C++ -*-===//
//
// Each function takes IR from one stage to the next, and reads nothing but that
// IR. Those on nests run under the caller's WorkBudget.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LOWERING_STAGES_H
#define GRIDLOOM_LOWERING_STAGES_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// Rebuilds the loops of a mapped nest as time steps over tiles.
LogicalResult tile(NestOp nest);

/// Turns the tile loops of each step into a `grid.parallel`.
LogicalResult parallelize(NestOp nest);

/// Replaces steps and statements by plain code and the transfers it needs.
LogicalResult distribute(NestOp nest);

/// Turns broadcasts into pipelines of halos between neighbours.
LogicalResult uniformize(NestOp nest);

/// Gives every array local buffers, and leaves only rounds.
LogicalResult lowerCollectives(func::FuncOp function);

/// Runs `stage` on each nest under a budget, and reports one that spends it.
LogicalResult forEachNest(func::FuncOp function,
                          function_ref<LogicalResult(NestOp)> stage);

} // namespace mlir::grid

#endif // GRIDLOOM_LOWERING_STAGES_H

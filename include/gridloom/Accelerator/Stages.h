//===- Stages.h - From a mapping to messages, behind stores -----*- C++ -*-===//
//
// Tiles are boxes there, so their loops and transfers need no integer sets. The
// steps on nests run under the caller's WorkBudget.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_ACCELERATOR_STAGES_H
#define GRIDLOOM_ACCELERATOR_STAGES_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid::tiling {

/// Refuses what in `function` cannot run on its machine with stores.
LogicalResult checkForStores(func::FuncOp function);

/// Rebuilds the loops of a mapped nest as a step for each statement.
LogicalResult tile(NestOp nest);

/// Replaces the steps and statements of a placed nest by code on tiles, and the
/// ops that fetch those and write them back.
LogicalResult distribute(NestOp nest);

/// Gives each array of a distributed function its home, and leaves only rounds.
LogicalResult lowerTransfers(func::FuncOp function);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_ACCELERATOR_STAGES_H

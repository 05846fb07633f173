//===- Stages.h - From a mapping to messages, behind stores -----*- C++ -*-===//
//
// Tiles are boxes there, so their loops and transfers need no integer sets. The
// steps on nests run under the caller's WorkBudget.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_ACCELERATOR_STAGES_H
#define GRIDLOOM_ACCELERATOR_STAGES_H

#include "gridloom/Accelerator/Rooms.h"
#include "gridloom/Lowering/Stages.h"

namespace mlir::grid::tiling {

/// Refuses a residence that the machine of `function` cannot give.
LogicalResult checkResidences(func::FuncOp function);

/// The same, and refuses an op that finds an array in a store where it needs
/// that on the processors, or the reverse.
LogicalResult checkForStores(func::FuncOp function);

/// Rebuilds the loops of a mapped nest as a step for each statement.
LogicalResult tile(NestOp nest, const Hierarchy &hierarchy);

/// Replaces the steps and statements of a placed nest by code on tiles, and the
/// ops that fetch those and write them back.
LogicalResult distribute(NestOp nest, const Hierarchy &hierarchy);

/// Gives each array of a distributed function its home, and leaves only rounds.
LogicalResult lowerTransfers(func::FuncOp function);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_ACCELERATOR_STAGES_H

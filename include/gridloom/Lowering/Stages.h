//===- Stages.h - From a mapped nest to messages ----------------*- C++ -*-===//
//
// Each function takes IR from one stage to the next, and reads nothing but that
// IR. Those on nests run under the caller's WorkBudget.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LOWERING_STAGES_H
#define GRIDLOOM_LOWERING_STAGES_H

#include "gridloom/Algorithms/Algorithms.h"
#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

struct Cursor;

/// Replaces the loops of `nest` by what `emit` builds at a cursor outside all
/// loops. The old statements stay alive until then.
LogicalResult rebuildNest(NestOp nest,
                          function_ref<LogicalResult(const Cursor &)> emit);

/// Rebuilds the loops of a mapped nest as time steps over tiles.
LogicalResult tile(NestOp nest);

/// Turns the tile loops of each step into a `grid.parallel`.
LogicalResult parallelize(NestOp nest);

/// Replaces steps and statements by plain code and the transfers it needs.
LogicalResult distribute(NestOp nest);

/// The three steps above, on a nest that has statements. It reuses the dataflow
/// of `model`, and takes the mapping to be legal.
LogicalResult distributeUnchecked(Model &model);

/// Turns transfers into pipelines of halos between neighbours, where that pays
/// or is asked for.
LogicalResult uniformize(NestOp nest);

/// Remarks on each collective that `uniformize` leaves.
void explainRoutes(NestOp nest);

/// Turns into halos the trees, and the pipelines that are not optional. Any
/// other transfer is direct messages.
LogicalResult finishRoutes(NestOp nest);

/// For each `memref.copy` to or from a store, its other end.
using CopyEnds = DenseMap<Operation *, Setting>;

/// Gives local buffers to every array that has a layout, and turns all that
/// works on those into rounds. What is left uses the stores.
FailureOr<CopyEnds> lowerCollectives(func::FuncOp function);

/// Like `lowerCollectives` on finished routes, but gives each processor room
/// for whole arrays. That is much quicker, and changes no figure but the
/// memory.
LogicalResult lowerForCosting(func::FuncOp function);

/// Reports that the nest at `location` has spent its budget.
LogicalResult reportTooIntricate(Location location);

/// Runs `stage`, but drops what it says once the budget in force is spent, as
/// that is about sets which only seem empty.
LogicalResult runUntilSpent(NestOp nest,
                            function_ref<LogicalResult(NestOp)> stage);

/// Runs `stage` on each nest under a budget, and reports one that spends it.
/// Each group of equal nests is a task, in which `stage` gets them isolated, so
/// it may change nothing but its nest. Within a `SetContext::Scope`, this and
/// the functions above use that context and its thread instead.
LogicalResult forEachNest(func::FuncOp function,
                          function_ref<LogicalResult(NestOp)> stage);

} // namespace mlir::grid

#endif // GRIDLOOM_LOWERING_STAGES_H

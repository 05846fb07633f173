//===- Nests.h - Edits that several stages make to nests --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_NESTS_H
#define GRIDLOOM_LIB_LOWERING_NESTS_H

#include "gridloom/Lowering/Stages.h"
#include "gridloom/Polyhedral/Scanner.h"

namespace mlir::grid {

/// Within a `SetContext::Scope`, runs the tasks one by one in that context.
/// Elsewhere it is `runTasks`.
LogicalResult runOrShareTasks(MLIRContext *context, size_t count,
                              function_ref<LogicalResult(size_t)> task);

/// Rebuilds the loops of a mapped nest that has statements, as `tile` does.
LogicalResult emitTiles(Model &model);

/// Whether `op` is a constant or an index computation that nothing uses.
bool isDeadIndex(Operation *op);

/// Erases the unused index computations under `root`.
void eraseDeadIndices(Operation *root);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_NESTS_H

//===- Fission.h - One nest as two ------------------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REWRITES_FISSION_H
#define GRIDLOOM_LIB_REWRITES_FISSION_H

#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

/// The statements that would have to wait if `write` took effect only after the
/// nest. Its own statement is among them only if it waits for another. A null
/// access stands for all that the statement does.
SmallVector<StmtOp> findDependents(const Model &model, Reference write);

/// Moves those of `statements` that stand in `nest` to a new nest after it, in
/// the same loops. A private array that both nests use is private no longer.
void moveToNextNest(NestOp nest, ArrayRef<StmtOp> statements);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REWRITES_FISSION_H

//===- Accesses.h - The loads and stores of statements ----------*- C++ -*-===//

#ifndef GRIDLOOM_POLYHEDRAL_ACCESSES_H
#define GRIDLOOM_POLYHEDRAL_ACCESSES_H

#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

/// Whether the statements in and under `root` are affine, and subscripted by
/// their coordinates alone.
bool isPlain(Operation *root);

/// `op` as an access, if it is a load or a store of such a statement.
std::optional<Access> getAccess(Operation *op);
/// The accesses in and under `root`, in order.
SmallVector<Access> getAccesses(Operation *root);

/// Whether a statement uses a coordinate other than in subscripts.
bool isUsedAsValue(StmtOp statement, unsigned loop);

/// Puts the body of `statement` in its place, with its subscripts over the
/// loops there.
void inlineStatement(StmtOp statement);

/// Rewrites the subscripts of a statement to the form that printing and parsing
/// would give.
void tidySubscripts(StmtOp statement);

/// Loads or stores a word whose subscripts are in terms of `coordinates`.
Value emitLoad(OpBuilder &builder, Location location, Value array,
               ArrayRef<AffineExpr> subscripts, ValueRange coordinates);
void emitStore(OpBuilder &builder, Location location, Value word, Value array,
               ArrayRef<AffineExpr> subscripts, ValueRange coordinates);

/// Points a load or store of a statement at another word.
void redirect(Operation *access, Value array, ArrayRef<AffineExpr> subscripts);

/// Whether a value that `nest` leaves in `array` can be seen afterwards.
bool isLiveAfter(Value array, NestOp nest);

} // namespace mlir::grid

#endif // GRIDLOOM_POLYHEDRAL_ACCESSES_H

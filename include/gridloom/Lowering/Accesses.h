//===- Accesses.h - The loads and stores of statements ----------*- C++ -*-===//

#ifndef GRIDLOOM_LOWERING_ACCESSES_H
#define GRIDLOOM_LOWERING_ACCESSES_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// Puts the body of `statement` in its place, with its subscripts over the
/// loops there.
void inlineStatement(StmtOp statement);

/// Spells the subscripts of a statement as they read back once printed.
void tidySubscripts(StmtOp statement);

/// Loads or stores a word whose subscripts are in terms of `coordinates`.
Value emitLoad(OpBuilder &builder, Location location, Value array,
               ArrayRef<AffineExpr> subscripts, ValueRange coordinates);
void emitStore(OpBuilder &builder, Location location, Value word, Value array,
               ArrayRef<AffineExpr> subscripts, ValueRange coordinates);

/// Points a load or store of a statement at another word.
void redirect(Operation *access, Value array, ArrayRef<AffineExpr> subscripts);

} // namespace mlir::grid

#endif // GRIDLOOM_LOWERING_ACCESSES_H

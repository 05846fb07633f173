//===- Steps.h - The rewrites behind the canonical form ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_CANONICAL_STEPS_H
#define GRIDLOOM_LIB_CANONICAL_STEPS_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

// Each returns whether it has changed anything. A nest must be `isPlain`, and
// may be replaced by others.

/// Makes a loop of some code that repeats with shifted subscripts.
bool foldRepeats(NestOp nest);

/// Extends a loop over the peeled iteration or remainder loop that follows it.
bool absorbRemainders(func::FuncOp function);

/// Joins a loop over tiles with the loops over their points.
bool joinTiles(NestOp nest);

/// Gives a flat array the dimensions that its subscripts imply.
bool splitFlatArray(Value array);

/// Makes two loops of one whose subscripts take its quotient and its remainder.
bool splitFusedLoop(NestOp nest);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_CANONICAL_STEPS_H

//===- Rounds.h - From placed loops and exchanges to rounds -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_ROUNDS_H
#define GRIDLOOM_LIB_LOWERING_ROUNDS_H

#include "Storage.h"

namespace mlir::grid {

/// Replaces each `grid.parallel` of `nest` by a round over local buffers.
void lowerComputation(NestOp nest, const Storage &storage);

/// Replaces each exchange of `nest` by a round of sends.
void lowerExchanges(NestOp nest, const NestStorage &storage);

/// The slot of a word in `buffer`, as simple as it gets on `points`. `word` is
/// the processor and the subscripts.
Exprs getSlot(const PlannedBuffer &buffer, ArrayRef<AffineExpr> word,
              const IntSet &points);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_ROUNDS_H

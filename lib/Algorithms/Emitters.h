//===- Emitters.h - One function for each kind of primitive -----*- C++ -*-===//
//
// Except in `emitPram`, the op's arrays must not be empty.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_ALGORITHMS_EMITTERS_H
#define GRIDLOOM_LIB_ALGORITHMS_EMITTERS_H

#include "PrimitiveCode.h"

namespace mlir::grid {

void emitCombining(PrimitiveCode &code, Operation *op);
void emitSort(PrimitiveCode &code, SortOp op);
void emitSelect(PrimitiveCode &code, SelectOp op);
void emitFft(PrimitiveCode &code, FftOp op);
void emitCannon(PrimitiveCode &code, MatmulOp op);
void emitStrassen(PrimitiveCode &code, MatmulOp op);

/// Each processor runs its iterations of a loop in at most `batches` batches,
/// and needs memory for only one. Returns the size of the largest batch.
int64_t emitPram(PrimitiveCode &code, PramOp op, int64_t batches);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_ALGORITHMS_EMITTERS_H

//===- Anneal.h - Anneals single instructions -------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ANNEALING_ANNEAL_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ANNEALING_ANNEAL_H

#include "../Cells.h"
#include "../Random.h"

namespace mlir::grid::core {

/// Improves `best`, which must have no calls, in about `numMoves` moves. If
/// `keepsOrder`, only replicas and the adds of sums may move.
void anneal(Allocation &best, bool keepsOrder, int64_t numMoves,
            Random &random);

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ANNEALING_ANNEAL_H

//===- Exchange.h - Trades values between two distances ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_EXCHANGE_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_EXCHANGE_H

#include "Cells.h"
#include "Random.h"

namespace mlir::grid::core {

/// Takes pairs of distances, nearest first, and divides their lifetimes between
/// the two in the best way. Ties are broken at random, and passes are repeated
/// while they gain. `work` is roughly the most lifetimes to visit.
void exchangeDistances(ArrayRef<Lifetime> lifetimes, Distances &distances,
                       int64_t work, Random &random);

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_EXCHANGE_H

//===- Random.h - Seeded data -----------------------------------*- C++ -*-===//

#ifndef GRIDLOOM_DATA_RANDOM_H
#define GRIDLOOM_DATA_RANDOM_H

#include "gridloom/Data/HostArray.h"
#include "gridloom/Dialect/Distribution.h"

namespace mlir::grid {

/// Data that depends on the arguments alone, on every platform. Floats lie in
/// [1/8, 9/8), so that quotients, roots and logarithms are finite.
HostArray makeRandomArray(Type elementType, ArrayRef<int64_t> shape,
                          uint64_t seed, const Distribution &distribution = {});

/// `count` words of that array in row-major order, from word `first` on.
HostArray makeRandomWords(Type elementType, ArrayRef<int64_t> shape,
                          uint64_t seed, const Distribution &distribution,
                          int64_t first, int64_t count);

} // namespace mlir::grid

#endif // GRIDLOOM_DATA_RANDOM_H

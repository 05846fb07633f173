//===- Random.h - Seeded data -----------------------------------*- C++ -*-===//

#ifndef GRIDLOOM_DATA_RANDOM_H
#define GRIDLOOM_DATA_RANDOM_H

#include "gridloom/Data/HostArray.h"

namespace mlir::grid {

/// Data that depends on the arguments alone, on every platform. Floats lie in
/// [1/8, 9/8), so that quotients, roots and logarithms are finite. Integers lie
/// from 1 to 8, or to the most that their type holds; `i1` is 0 or 1. The array
/// has the words of that seed from word `first` on.
HostArray makeRandomArray(Type elementType, ArrayRef<int64_t> shape,
                          uint64_t seed, int64_t first = 0);

} // namespace mlir::grid

#endif // GRIDLOOM_DATA_RANDOM_H

//===- Packing.h - The best intervals for a few cells -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_PACKING_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_PACKING_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::grid::core {

/// Excludes `end`, and is not empty.
struct WeightedInterval {
  uint32_t start;
  uint32_t end;
  int64_t weight;
};

/// The heaviest subset of `intervals` that fits in `numCells` cells, and whose
/// complement fits in `numOtherCells`. Some subset must do so.
BitVector packIntervals(ArrayRef<WeightedInterval> intervals, int32_t numCells,
                        int32_t numOtherCells = INT32_MAX);

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_PACKING_H

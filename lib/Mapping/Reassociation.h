//===- Reassociation.h - When reordered sums would pay ----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_REASSOCIATION_H
#define GRIDLOOM_LIB_MAPPING_REASSOCIATION_H

#include "Search/Solution.h"

namespace mlir::grid {

/// Whether a statement that is left to the search adds or multiplies floats.
bool hasUnmappedFloatArithmetic(func::FuncOp function);

/// Whether `solution` would gain much if the nests whose floating-point sums
/// leave processors waiting took only as long as their arithmetic.
bool isHeldBackBySums(const Solution &solution, Goal goal);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_REASSOCIATION_H

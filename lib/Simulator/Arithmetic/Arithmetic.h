//===- Arithmetic.h - What arith and math ops compute -----------*- C++ -*-===//
//
// The simulator and the sequential run get their arithmetic from here, so the
// check cannot find a fault in it. Tests compare every op with exact results.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_SIMULATOR_ARITHMETIC_ARITHMETIC_H
#define GRIDLOOM_LIB_SIMULATOR_ARITHMETIC_ARITHMETIC_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::grid {

inline constexpr const char *kDivisionByZero = "divides an integer by zero";
inline constexpr const char *kDivisionOverflow =
    "overflows, dividing the least signed integer by -1";

/// Replaces `op` by simpler ops, without branches, if MLIR's conversion to LLVM
/// lacks it, rounds it wrongly or leaves some of its results unspecified.
void expandScalarOp(Operation *op);

/// Replaces the scalar arith and math ops of `module` by LLVM's ops and calls
/// to the C library. An op that has no conversion stays.
LogicalResult convertArithmetic(ModuleOp module);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_ARITHMETIC_ARITHMETIC_H

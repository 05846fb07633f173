//===- Arithmetic.h - The ops of arith and math, in C -----------*- C++ -*-===//
//
// They give the simulator's bits, but share no code with it.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_TARGET_C_ARITHMETIC_H
#define GRIDLOOM_LIB_TARGET_C_ARITHMETIC_H

#include "CBuilder.h"

#include "gridloom/Analysis/Ranges.h"

namespace mlir::grid::target {

using Values = SmallVector<Value, 2>;

/// An integer of `type` as the signed number that it stands for.
Value toSigned(CBuilder &builder, Value word, Type type);
/// The same as a `uint64_t`.
Value toUnsigned(CBuilder &builder, Value word, Type type);
/// The low bits of `number`, as an integer of `type`.
Value truncate(CBuilder &builder, Value number, Type type);

/// These give the results of `op`, or nothing if C has no form for it. The
/// first is for an op on integers alone, and the second for any other.
Values lowerIntegerOp(CBuilder &builder, Operation *op, ValueRange operands,
                      const Ranges &ranges);
Values lowerFloatOp(CBuilder &builder, Operation *op, ValueRange operands);

} // namespace mlir::grid::target

#endif // GRIDLOOM_LIB_TARGET_C_ARITHMETIC_H

//===- Floats.h - Emitting arithmetic on floats -----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_ARITHMETIC_FLOATS_H
#define GRIDLOOM_LIB_SIMULATOR_ARITHMETIC_FLOATS_H

#include "gridloom/Algorithms/Code.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::grid {

inline Num test(arith::CmpFPredicate predicate, Num a, Num b) {
  Code &code = *a.getCode();
  return code.make<arith::CmpFOp>(predicate, a.getValue(),
                                  code.get(b, a.getType()));
}

inline Num abs(Num real) {
  return real.getCode()->make<math::AbsFOp>(real.getValue());
}

/// Extends `real` to `type`, or rounds it to the nearest even.
inline Num resize(Num real, Type type) {
  Code &code = *real.getCode();
  if (real.getType() == type)
    return real;
  if (real.getType().getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth())
    return code.make<arith::ExtFOp>(type, real.getValue());
  return code.make<arith::TruncFOp>(type, real.getValue());
}

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_ARITHMETIC_FLOATS_H

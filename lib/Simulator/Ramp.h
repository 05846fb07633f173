//===- Ramp.h - Affine expressions along a run of words ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_RAMP_H
#define GRIDLOOM_LIB_SIMULATOR_RAMP_H

#include "mlir/IR/AffineMap.h"

namespace mlir::grid {

/// A value that changes by `slope` with each step along a run.
struct Ramp {
  int64_t start = 0;
  int64_t slope = 0;
};

/// The operands of maps along a run. A map is linear only in pieces, so each
/// evaluation may shorten the run.
struct RampOperands {
  SmallVector<Ramp, 4> dims;
  SmallVector<int64_t, 2> symbols;
  int64_t length = 1;
  /// False after an overflow, or a divisor below 1.
  bool isValid = true;
};

/// An affine map in postfix order, which is quicker to evaluate than its tree.
class RampMap {
public:
  RampMap() = default;
  explicit RampMap(AffineMap map);

  SmallVector<Ramp, 8> evaluate(RampOperands &run) const;

private:
  /// With a constant's value, or an operand's position.
  SmallVector<std::pair<AffineExprKind, int64_t>, 0> steps;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_RAMP_H

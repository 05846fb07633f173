//===- Ramp.cpp - Affine expressions along a run of words -----------------===//

#include "Ramp.h"

namespace mlir::grid {

RampMap::RampMap(AffineMap map) {
  map.walkExprs([&](AffineExpr expr) {
    int64_t &value = steps.emplace_back(expr.getKind(), 0).second;
    if (auto constant = dyn_cast<AffineConstantExpr>(expr))
      value = constant.getValue();
    else if (auto dim = dyn_cast<AffineDimExpr>(expr))
      value = dim.getPosition();
    else if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
      value = symbol.getPosition();
  });
}

static Ramp divide(AffineExprKind kind, Ramp line, int64_t divisor,
                   RampOperands &run) {
  if (kind == AffineExprKind::CeilDiv)
    run.isValid &= !llvm::AddOverflow(line.start, divisor - 1, line.start);
  Ramp quotient{llvm::divideFloorSigned(line.start, divisor),
                line.slope / divisor};
  Ramp remainder{llvm::mod(line.start, divisor), line.slope % divisor};
  // Both are linear until the remainder wraps around.
  if (remainder.slope > 0)
    run.length = std::min(
        run.length, (divisor - 1 - remainder.start) / remainder.slope + 1);
  else if (remainder.slope < 0)
    run.length = std::min(run.length, remainder.start / -remainder.slope + 1);
  return kind == AffineExprKind::Mod ? remainder : quotient;
}

static Ramp combine(AffineExprKind kind, Ramp lhs, Ramp rhs,
                    RampOperands &run) {
  Ramp result;
  switch (kind) {
  case AffineExprKind::Add:
    run.isValid &= !llvm::AddOverflow(lhs.start, rhs.start, result.start) &&
                   !llvm::AddOverflow(lhs.slope, rhs.slope, result.slope);
    return result;
  case AffineExprKind::Mul:
    // One factor of an affine product has no slope.
    if (rhs.slope != 0)
      std::swap(lhs, rhs);
    run.isValid &= !llvm::MulOverflow(lhs.start, rhs.start, result.start) &&
                   !llvm::MulOverflow(lhs.slope, rhs.start, result.slope);
    return result;
  default:
    run.isValid &= rhs.start >= 1;
    return run.isValid ? divide(kind, lhs, rhs.start, run) : result;
  }
}

SmallVector<Ramp, 8> RampMap::evaluate(RampOperands &run) const {
  SmallVector<Ramp, 8> stack;
  for (auto [kind, value] : steps) {
    if (kind == AffineExprKind::Constant) {
      stack.push_back({value});
    } else if (kind == AffineExprKind::DimId) {
      stack.push_back(run.dims[value]);
    } else if (kind == AffineExprKind::SymbolId) {
      stack.push_back({run.symbols[value]});
    } else {
      Ramp rhs = stack.pop_back_val();
      stack.back() = combine(kind, stack.back(), rhs, run);
    }
  }
  return stack;
}

} // namespace mlir::grid

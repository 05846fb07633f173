//===- Interval.cpp - Bounds on an affine expression ----------------------===//
//
// MLIR's `inferAffineExpr` wraps at the width of an index, and so knows nothing
// of a layout whose products pass 64 bits.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Dialect/Interval.h"

#include "llvm/ADT/DynamicAPInt.h"

namespace mlir::grid {

using llvm::DynamicAPInt;

static std::pair<DynamicAPInt, DynamicAPInt> evaluate(AffineExpr expr,
                                                      ArrayRef<Interval> box) {
  if (auto dim = dyn_cast<AffineDimExpr>(expr)) {
    auto [min, max] = box[dim.getPosition()];
    return {DynamicAPInt(min), DynamicAPInt(max)};
  }
  if (auto number = dyn_cast<AffineConstantExpr>(expr))
    return {DynamicAPInt(number.getValue()), DynamicAPInt(number.getValue())};
  auto binary = cast<AffineBinaryOpExpr>(expr);
  auto [min, max] = evaluate(binary.getLHS(), box);
  // Only a sum has anything but a number on its right.
  auto [right, rightMax] = evaluate(binary.getRHS(), box);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return {min + right, max + rightMax};
  case AffineExprKind::Mul:
    if (right < 0)
      return {max * right, min * right};
    return {min * right, max * right};
  case AffineExprKind::FloorDiv:
    return {floorDiv(min, right), floorDiv(max, right)};
  case AffineExprKind::CeilDiv:
    return {ceilDiv(min, right), ceilDiv(max, right)};
  default:
    if (floorDiv(min, right) != floorDiv(max, right))
      return {DynamicAPInt(0), right - 1};
    return {mod(min, right), mod(max, right)};
  }
}

Interval getInterval(AffineExpr expr, ArrayRef<Interval> box) {
  auto saturate = [](const DynamicAPInt &bound) {
    return static_cast<int64_t>(
        std::clamp(bound, DynamicAPInt(INT64_MIN), DynamicAPInt(INT64_MAX)));
  };
  auto [min, max] = evaluate(expr, box);
  return {saturate(min), saturate(max)};
}

SmallVector<Interval> toRanges(ArrayRef<int64_t> extents) {
  return llvm::map_to_vector(
      extents, [](int64_t extent) { return Interval{0, extent - 1}; });
}

} // namespace mlir::grid

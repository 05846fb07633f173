//===- Slopes.cpp - How indices change along a loop -----------------------===//

#include "Slopes.h"

#include "ScalarOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid {

/// A remainder that wraps around more often than this is not worth following.
static constexpr int64_t kLeastPeriod = 8;

/// Keeps the sum or product of two slopes, or of a slope and a stride of a
/// buffer, within 64 bits.
static std::optional<int64_t> ifSmall(int64_t slope) {
  return llvm::isInt<20>(slope) ? std::optional(slope) : std::nullopt;
}

static std::optional<int64_t> scale(int64_t slope, int64_t factor) {
  if (slope == 0)
    return 0;
  return ifSmall(factor) ? ifSmall(slope * factor) : std::nullopt;
}

Slopes::Slopes(Block &body, int64_t step, const ValueFacts &facts)
    : body(body), facts(facts) {
  if (body.getArgument(0).getType().isIndex() && ifSmall(step))
    slopes[body.getArgument(0)] = step;
  body.walk([&](Operation *op) {
    if (std::optional<int64_t> slope = infer(op))
      slopes[op->getResult(0)] = *slope;
  });
}

std::optional<int64_t> Slopes::get(Value value) const {
  if (auto found = slopes.find(value); found != slopes.end())
    return found->second;
  if (facts.mayBeUnwritten(value) ||
      body.getParent()->isAncestor(value.getParentRegion()))
    return std::nullopt;
  return 0;
}

std::optional<SmallVector<int64_t>> Slopes::get(AffineMap map,
                                                ValueRange operands) const {
  if (!llvm::all_of(operands, [&](Value operand) { return get(operand); }))
    return std::nullopt;
  SmallVector<int64_t> results;
  for (AffineExpr expr : map.getResults()) {
    std::optional<int64_t> slope = get(expr, map.getNumDims(), operands);
    if (!slope)
      return std::nullopt;
    results.push_back(*slope);
  }
  return results;
}

std::optional<int64_t> Slopes::get(AffineExpr expr, unsigned numDims,
                                   ValueRange operands) const {
  if (isa<AffineConstantExpr>(expr))
    return 0;
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return get(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return get(operands[numDims + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  std::optional<int64_t> lhs = get(binary.getLHS(), numDims, operands);
  std::optional<int64_t> rhs = get(binary.getRHS(), numDims, operands);
  if (!lhs || !rhs)
    return std::nullopt;
  if (expr.getKind() == AffineExprKind::Add)
    return ifSmall(*lhs + *rhs);

  auto constant = dyn_cast<AffineConstantExpr>(binary.getRHS());
  if (expr.getKind() == AffineExprKind::Mul) {
    if (constant)
      return scale(*lhs, constant.getValue());
    return *lhs == 0 && *rhs == 0 ? lhs : std::nullopt;
  }
  if (!constant || constant.getValue() < 1)
    return std::nullopt;
  int64_t divisor = constant.getValue();
  if (std::abs(*lhs % divisor) * kLeastPeriod > divisor)
    return std::nullopt;
  return expr.getKind() == AffineExprKind::Mod ? *lhs % divisor
                                               : *lhs / divisor;
}

std::optional<int64_t> Slopes::infer(Operation *op) const {
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op)) {
    auto results = get(apply.getMap(), op->getOperands());
    return results ? std::optional(results->front()) : std::nullopt;
  }
  if (!isScalarOp(op) || op->getNumResults() != 1 ||
      !op->getResult(0).getType().isIntOrIndex() ||
      getDivision(op) != Division::None)
    return std::nullopt;

  SmallVector<int64_t, 3> operands;
  for (Value operand : op->getOperands()) {
    std::optional<int64_t> slope = get(operand);
    if (!slope)
      return std::nullopt;
    operands.push_back(*slope);
  }
  if (llvm::all_of(operands, [](int64_t slope) { return slope == 0; }))
    return 0;
  if (isa<arith::AddIOp>(op))
    return ifSmall(operands[0] + operands[1]);
  if (isa<arith::SubIOp>(op))
    return ifSmall(operands[0] - operands[1]);
  if (isa<arith::MulIOp>(op))
    for (unsigned k : {0, 1})
      if (auto factor = dyn_cast_if_present<IntegerAttr>(
              facts.getConstant(op->getOperand(k))))
        return scale(operands[1 - k], factor.getInt());
  return std::nullopt;
}

} // namespace mlir::grid

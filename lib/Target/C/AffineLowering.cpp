//===- AffineLowering.cpp - Affine expressions, in C ----------------------===//

#include "AffineLowering.h"

#include "mlir/Interfaces/Utils/InferIntRangeCommon.h"

namespace mlir::grid::target {

ConstantIntRanges AffineLowering::getRange(AffineExpr expr) const {
  return intrange::inferAffineExpr(expr, ArrayRef(ranges).take_front(numDims),
                                   ArrayRef(ranges).drop_front(numDims));
}

void AffineLowering::Terms::add(AffineExpr expr) {
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (expr.getKind() == AffineExprKind::Add) {
    add(binary.getLHS());
    add(binary.getRHS());
    return;
  }
  auto factor = dyn_cast<AffineConstantExpr>(
      expr.getKind() == AffineExprKind::Mul ? binary.getRHS() : expr);
  if (factor && factor.getValue() < 0 && factor.getValue() != INT64_MIN)
    subtracted.push_back(-expr);
  else
    added.push_back(expr);
}

Value AffineLowering::lowerSum(ArrayRef<AffineExpr> terms) {
  if (terms.empty())
    return builder.getNumber(0);
  Value sum = lowerTerm(terms.front());
  for (AffineExpr term : terms.drop_front())
    sum = builder.combine<emitc::AddOp>(sum, lowerTerm(term));
  return sum;
}

Value AffineLowering::lower(AffineExpr expr) {
  if (expr.getKind() != AffineExprKind::Add)
    return lowerTerm(expr);
  Terms terms;
  terms.add(expr);
  Value sum = lowerSum(terms.added);
  for (AffineExpr term : terms.subtracted)
    sum = builder.combine<emitc::SubOp>(sum, lower(term));
  return sum;
}

Value AffineLowering::lowerTerm(AffineExpr expr) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return builder.getNumber(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return inputs[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return inputs[numDims + symbol.getPosition()];
  if (expr.getKind() == AffineExprKind::Add)
    return lower(expr);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Value a = lower(binary.getLHS());
  Value b = lower(binary.getRHS());
  if (expr.getKind() == AffineExprKind::Mul)
    return builder.combine<emitc::MulOp>(a, b);
  if (expr.getKind() == AffineExprKind::CeilDiv)
    return builder.apply("gridCeilDiv", a.getType(), {a, b});
  bool isMod = expr.getKind() == AffineExprKind::Mod;
  if (getRange(binary.getLHS()).smin().isNegative() ||
      !getRange(binary.getRHS()).smin().isStrictlyPositive())
    return builder.apply(isMod ? "gridMod" : "gridFloorDiv", a.getType(),
                         {a, b});
  return isMod ? builder.combine<emitc::RemOp>(a, b)
               : builder.combine<emitc::DivOp>(a, b);
}

Value AffineLowering::lowerExtreme(AffineMap map, StringRef helper) {
  Value best = lower(map.getResult(0));
  for (AffineExpr expr : map.getResults().drop_front())
    best = builder.apply(helper, best.getType(), {best, lower(expr)});
  return best;
}

Value AffineLowering::lowerCondition(IntegerSet set) {
  using enum emitc::CmpPredicate;
  Value all;
  for (auto [expr, isEquality] :
       llvm::zip_equal(set.getConstraints(), set.getEqFlags())) {
    Terms terms;
    terms.add(expr);
    Value high = lowerSum(terms.added);
    Value low = lowerSum(terms.subtracted);
    // A literal goes on the right.
    Value holds = high.getDefiningOp<emitc::LiteralOp>()
                      ? builder.compare(isEquality ? eq : le, low, high)
                      : builder.compare(isEquality ? eq : ge, high, low);
    all = all ? builder.combine<emitc::LogicalAndOp>(all, holds) : holds;
  }
  return all ? all : builder.getConstant(builder.getBoolAttr(true));
}

} // namespace mlir::grid::target

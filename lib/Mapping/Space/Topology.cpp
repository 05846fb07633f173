//===- Topology.cpp - Processors, and how many a map reaches --------------===//

#include "Topology.h"

#include <cmath>

namespace mlir::grid {

SmallVector<Interval> getWordRanges(MemRefType type) {
  SmallVector<Interval> words;
  for (int64_t extent : type.getShape())
    words.push_back({0, extent - 1});
  return words;
}

double countValues(AffineExpr expr, ArrayRef<Interval> ranges) {
  double combinations = 1;
  for (auto [loop, range] : llvm::enumerate(ranges))
    if (expr.isFunctionOfDim(loop))
      combinations *= static_cast<double>(range.size());
  return std::max(
      1.0, std::min(combinations,
                    static_cast<double>(getInterval(expr, ranges).size())));
}

bool isDiagonal(AffineMap place) {
  return place.getNumResults() == 2 &&
         llvm::all_of(llvm::seq(place.getNumDims()), [&](unsigned dim) {
           return place.getResult(0).isFunctionOfDim(dim) ==
                  place.getResult(1).isFunctionOfDim(dim);
         });
}

double getSpread(AffineMap place, ArrayRef<Interval> ranges) {
  double spread = 1;
  for (AffineExpr axis : place.getResults()) {
    double count = countValues(axis, ranges);
    spread = isDiagonal(place) ? std::max(spread, count) : spread * count;
  }
  return spread;
}

double getSpan(Value array, AffineMap layout) {
  return getSpread(layout, getWordRanges(cast<MemRefType>(array.getType())));
}

double evaluate(AffineExpr expr, ArrayRef<int64_t> point, bool smooth) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return static_cast<double>(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return static_cast<double>(point[dim.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  AffineExprKind kind = expr.getKind();
  bool isLinear = kind == AffineExprKind::Add || kind == AffineExprKind::Mul;
  double left = evaluate(binary.getLHS(), point, smooth && isLinear);
  double right = evaluate(binary.getRHS(), point, smooth && isLinear);
  switch (kind) {
  case AffineExprKind::Add:
    return left + right;
  case AffineExprKind::Mul:
    return left * right;
  case AffineExprKind::Mod:
    return left - right * std::floor(left / right);
  case AffineExprKind::CeilDiv:
    return std::ceil(left / right);
  default:
    return smooth ? (left + 0.5) / right - 0.5 : std::floor(left / right);
  }
}

} // namespace mlir::grid

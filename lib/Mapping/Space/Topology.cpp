//===- Topology.cpp - Processors, and how many a map reaches --------------===//

#include "Topology.h"

#include "gridloom/Dialect/AffineTerms.h"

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

/// Whether `low` goes through all its values while `high` keeps one.
static bool isLowerDigit(AffineExpr low, AffineExpr high) {
  return llvm::any_of(AffineTerms(low).factors, [&](const auto &term) {
    if (term.first.getKind() != AffineExprKind::Mod)
      return false;
    AffineExpr rest = splitDivision(term.first).dividend;
    return llvm::none_of(AffineTerms(high).factors, [&](const auto &other) {
      return other.first == term.first || other.first == rest;
    });
  });
}

bool isDiagonal(AffineMap place) {
  if (place.getNumResults() != 2)
    return false;
  AffineExpr first = place.getResult(0);
  AffineExpr second = place.getResult(1);
  return llvm::all_of(llvm::seq(place.getNumDims()),
                      [&](unsigned dim) {
                        return first.isFunctionOfDim(dim) ==
                               second.isFunctionOfDim(dim);
                      }) &&
         isLowerDigit(first, second) == isLowerDigit(second, first);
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

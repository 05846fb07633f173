//===- Domain.cpp - The iterations that reach a point of the code ---------===//

#include "Domain.h"
#include "gridloom/Dialect/AffineTerms.h"

#include "mlir/Analysis/FlatLinearValueConstraints.h"

namespace mlir::grid::frontend {

/// Leaves room to add and subtract a few values within 64 bits.
static constexpr double kMaxMagnitude = 0x1p60;
static constexpr int kMaxNodes = 512;
/// The most integer programs that one query may solve.
static constexpr unsigned kMaxSystems = 32;

Disjunction negate(const Conjunction &conjunction) {
  Disjunction opposite;
  for (auto [expr, isEquality] : conjunction) {
    opposite.push_back({{-expr - 1}});
    if (isEquality)
      opposite.push_back({{expr - 1}});
  }
  return opposite;
}

IntegerSet getIntegerSet(const Conjunction &conjunction, unsigned depth) {
  SmallVector<AffineExpr> exprs;
  SmallVector<bool> equalities;
  for (auto [expr, isEquality] : conjunction) {
    exprs.push_back(expr);
    equalities.push_back(isEquality);
  }
  return IntegerSet::get(depth, 0, exprs, equalities);
}

void Domain::enterLoop(ArrayRef<AffineExpr> lower, ArrayRef<AffineExpr> upper) {
  AffineExpr variable = getAffineDimExpr(getDepth(), lower[0].getContext());
  Interval interval{INT64_MIN, INT64_MAX};
  Conjunction bounds;
  for (AffineExpr bound : lower) {
    interval.min = std::max(interval.min, getInterval(bound).min);
    bounds.push_back({variable - bound});
  }
  for (AffineExpr bound : upper) {
    interval.max = std::min(interval.max, getInterval(bound).max - 1);
    bounds.push_back({bound - variable - 1});
  }
  intervals.push_back(interval);
  enterCondition({bounds});
}

void Domain::leaveLoop() {
  leaveCondition();
  intervals.pop_back();
}

Domain::Variables Domain::getVariables(ArrayRef<Conjunction> condition) {
  Variables variables;
  for (const Conjunction &alternative : condition)
    for (const Constraint &constraint : alternative)
      constraint.expr.walk([&](AffineExpr part) {
        if (auto dim = dyn_cast<AffineDimExpr>(part))
          variables.set(dim.getPosition());
      });
  return variables;
}

void Domain::enterCondition(Disjunction condition) {
  Variables variables = getVariables(condition);
  guarantees.push_back({std::move(condition), variables});
}

void Domain::leaveCondition() { guarantees.pop_back(); }

/// A bound on the absolute value of `expr`, its parts and its coefficients.
static double getMagnitude(AffineExpr expr, ArrayRef<Interval> intervals,
                           int &nodesLeft) {
  if (--nodesLeft < 0)
    return kMaxMagnitude;
  auto size = [](int64_t n) { return std::abs(static_cast<double>(n)); };
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return std::max(1.0, size(constant.getValue()));
  if (auto dim = dyn_cast<AffineDimExpr>(expr)) {
    auto [lowest, highest] = intervals[dim.getPosition()];
    return std::max({1.0, size(lowest), size(highest)});
  }
  auto binary = cast<AffineBinaryOpExpr>(expr);
  double lhs = getMagnitude(binary.getLHS(), intervals, nodesLeft);
  double rhs = getMagnitude(binary.getRHS(), intervals, nodesLeft);
  return expr.getKind() == AffineExprKind::Mul ? lhs * rhs : lhs + rhs;
}

bool Domain::isSafeToAnalyse(AffineExpr expr) const {
  int nodesLeft = kMaxNodes;
  return getMagnitude(expr, intervals, nodesLeft) < kMaxMagnitude;
}

AffineExpr Domain::reduceDivisions(AffineExpr expr) const {
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return expr;
  AffineExprKind kind = expr.getKind();
  AffineExpr lhs = reduceDivisions(binary.getLHS());
  if (kind == AffineExprKind::Add || kind == AffineExprKind::Mul)
    return getAffineBinaryOpExpr(kind, lhs, reduceDivisions(binary.getRHS()));

  // Write the dividend as `whole * divisor + rest`.
  int64_t divisor = cast<AffineConstantExpr>(binary.getRHS()).getValue();
  AffineTerms terms(kind == AffineExprKind::CeilDiv ? lhs + (divisor - 1)
                                                    : lhs);
  AffineExpr whole = getAffineConstantExpr(0, expr.getContext());
  AffineExpr rest = whole + terms.constant;
  for (auto [atom, factor] : terms.factors) {
    if (factor % divisor == 0)
      whole = whole + atom * (factor / divisor);
    else
      rest = rest + atom * factor;
  }
  auto [lowest, highest] = getInterval(rest.floorDiv(divisor));
  if (lowest != highest)
    return getAffineBinaryOpExpr(kind, lhs, binary.getRHS());
  return kind == AffineExprKind::Mod ? rest - lowest * divisor : whole + lowest;
}

AffineExpr Domain::simplify(AffineExpr expr) const {
  if (!isa<AffineBinaryOpExpr>(expr))
    return expr;
  return simplifyAffineExpr(reduceDivisions(expr), getDepth(), 0);
}

Conjunction Domain::simplify(const Conjunction &conjunction) const {
  Conjunction kept;
  for (auto [expr, isEquality] : conjunction) {
    expr = simplify(expr);
    auto [lowest, highest] = getInterval(expr);
    if (lowest < 0 || (isEquality && highest > 0))
      kept.push_back({expr, isEquality});
  }
  return kept;
}

static bool hasIntegerPoint(const Conjunction &conjunction, unsigned depth) {
  // The solver is much slower with unbounded dimensions, even unused ones.
  IntegerSet set = getIntegerSet(conjunction, depth);
  AffineMap used = compressUnusedDims(
      AffineMap::get(depth, 0, set.getConstraints(), set.getContext()));
  return !FlatLinearValueConstraints(IntegerSet::get(used.getNumDims(), 0,
                                                     used.getResults(),
                                                     set.getEqFlags()))
              .isIntegerEmpty();
}

/// Extends `chosen` by one alternative of each of `conditions`.
static Occurs search(Conjunction &chosen,
                     ArrayRef<const Disjunction *> conditions, unsigned depth,
                     unsigned &budget) {
  if (budget == 0)
    return Occurs::Unknown;
  if (conditions.empty()) {
    --budget;
    return hasIntegerPoint(chosen, depth) ? Occurs::Sometimes : Occurs::Never;
  }
  size_t size = chosen.size();
  for (const Conjunction &alternative : *conditions.front()) {
    llvm::append_range(chosen, alternative);
    Occurs found = search(chosen, conditions.drop_front(), depth, budget);
    chosen.truncate(size);
    if (found != Occurs::Never)
      return found;
  }
  return Occurs::Never;
}

/// The guarantees that bear on `variables`, directly or through one another.
SmallVector<const Disjunction *> Domain::getRelated(Variables variables) const {
  for (Variables before; before != variables;) {
    before = variables;
    for (const Guarantee &guarantee : guarantees)
      if ((guarantee.variables & variables).any())
        variables |= guarantee.variables;
  }
  SmallVector<const Disjunction *> related;
  for (const Guarantee &guarantee : guarantees)
    if ((guarantee.variables & variables).any())
      related.push_back(&guarantee.condition);
  return related;
}

Occurs Domain::find(const Conjunction &conjunction) const {
  Conjunction chosen = simplify(conjunction);
  for (auto [expr, isEquality] : chosen) {
    auto [lowest, highest] = getInterval(expr);
    if (highest < 0 || (isEquality && lowest > 0))
      return Occurs::Never;
  }
  // The domain is not empty, since unreachable code is never entered.
  if (chosen.empty())
    return Occurs::Sometimes;
  unsigned budget = kMaxSystems;
  return search(chosen, getRelated(getVariables(chosen)), getDepth(), budget);
}

} // namespace mlir::grid::frontend

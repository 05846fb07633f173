//===- Surroundings.cpp - What the loops around an op tell ----------------===//

#include "Surroundings.h"

#include "gridloom/Dialect/AffineTerms.h"

namespace mlir::grid {

Surroundings::Surroundings(MLIRContext *context) {
  loops.domain = IntSet::universe(context, 0);
}

void Surroundings::enterLoop(Value variable, const Bounds &bounds) {
  reduced.push_back(getAffineDimExpr(reduced.size(), variable.getContext()));
  loops.variables.push_back(variable);
  loops.domain =
      loops.domain.widen(reduced.size()).whereWithin(reduced.back(), bounds);
}

void Surroundings::enterCondition(IntegerSet condition) {
  loops.domain = loops.domain & IntSet::get(condition);
  for (auto [written, isEquality] :
       llvm::zip(condition.getConstraints(), condition.getEqFlags())) {
    if (!isEquality)
      continue;
    AffineExpr slack = reduce(written);
    for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(reduced.size()))) {
      int64_t factor = getLinearFactor(slack, dim).value_or(0);
      if (std::abs(factor) != 1)
        continue;
      AffineExpr variable = getAffineDimExpr(dim, slack.getContext());
      for (AffineExpr &expr : reduced)
        expr = simplifyTerms(expr.replace(variable, variable - slack * factor));
      break;
    }
  }
}

AffineExpr Surroundings::reduce(AffineExpr expr) const {
  return simplifyTerms(expr.replaceDims(reduced));
}

std::pair<AffineMap, SmallVector<Value>>
Surroundings::spell(ArrayRef<AffineExpr> exprs) const {
  MLIRContext *context = loops.domain.getContext();
  Exprs pinned = loops.domain.getDims();
  for (auto [variable, value] : llvm::zip_equal(pinned, reduced))
    if (isa<AffineConstantExpr>(value))
      variable = value;

  // A load or a store is read back with its operands in order of appearance.
  SmallVector<Value> operands;
  Exprs renamed(pinned.size());
  Exprs results;
  for (AffineExpr expr : exprs) {
    AffineExpr plain = reduce(expr);
    if (!isa<AffineConstantExpr>(plain))
      plain = spellPlainly(expr.replaceDims(pinned));
    plain.walk([&](AffineExpr part) {
      auto dim = dyn_cast<AffineDimExpr>(part);
      if (!dim || renamed[dim.getPosition()])
        return;
      renamed[dim.getPosition()] = getAffineDimExpr(operands.size(), context);
      operands.push_back(loops.variables[dim.getPosition()]);
    });
    results.push_back(plain.replaceDims(renamed));
  }
  return {AffineMap::get(operands.size(), 0, results, context), operands};
}

AffineExpr Surroundings::findOnlyValue(const Bounds &bounds) const {
  llvm::SmallSetVector<AffineExpr, 4> quotients;
  for (AffineExpr bound : join(bounds.lower, bounds.upper))
    for (auto [atom, factor] : AffineTerms(bound).factors)
      if (auto division = dyn_cast<AffineBinaryOpExpr>(atom))
        for (auto [term, multiple] : AffineTerms(division.getLHS()).factors)
          if (multiple == 1 && isa<AffineDimExpr>(term))
            quotients.insert(term.floorDiv(division.getRHS()));

  AffineExpr variable =
      getAffineDimExpr(reduced.size(), loops.domain.getContext());
  for (AffineExpr quotient : quotients)
    if (!loops.domain.widen(reduced.size() + 1)
             .whereWithin(variable, bounds)
             .hasUnequal(variable, quotient) &&
        !WorkBudget::isSpent())
      return quotient;
  return {};
}

IntegerSet Surroundings::dropImplied(IntegerSet condition) const {
  Exprs slacks(condition.getConstraints());
  SmallVector<bool> isEquality(condition.getEqFlags());
  auto getSet = [&] {
    return IntegerSet::get(condition.getNumDims(), 0, slacks, isEquality);
  };
  for (size_t k : llvm::reverse(llvm::seq(slacks.size()))) {
    if (isEquality[k])
      continue;
    // It is implied if no point breaks it alone.
    AffineExpr slack = std::exchange(slacks[k], -slacks[k] - 1);
    bool isImplied = (loops.domain & IntSet::get(getSet())).isEmpty() &&
                     !WorkBudget::isSpent();
    slacks[k] = slack;
    if (isImplied) {
      slacks.erase(slacks.begin() + k);
      isEquality.erase(isEquality.begin() + k);
    }
  }
  return slacks.empty() ? IntegerSet() : getSet();
}

IntegerSet Surroundings::getCondition(AffineExpr value,
                                      const Bounds &bounds) const {
  unsigned count = reduced.size();
  // With the variable still in them, the bounds need no divisions.
  IntSet holds =
      IntSet::universe(value.getContext(), count + 1)
          .whereWithin(getAffineDimExpr(count, value.getContext()), bounds)
          .preimage(count, join(loops.domain.getDims(), value))
          .gist(loops.domain);
  IntegerSet condition =
      holds.getNumPieces() == 1 ? holds.getConstraints() : IntegerSet();
  return WorkBudget::isSpent() ? IntegerSet() : condition;
}

} // namespace mlir::grid

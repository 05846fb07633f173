//===- AffineTerms.cpp - Affine expressions as sums -----------------------===//

#include "gridloom/Dialect/AffineTerms.h"

#include "llvm/Support/raw_ostream.h"

namespace mlir::grid {

void AffineTerms::add(AffineExpr expr, int64_t factor) {
  if (auto value = dyn_cast<AffineConstantExpr>(expr)) {
    constant += factor * value.getValue();
    return;
  }
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (expr.getKind() == AffineExprKind::Add) {
    add(binary.getLHS(), factor);
    add(binary.getRHS(), factor);
  } else if (expr.getKind() == AffineExprKind::Mul &&
             isa<AffineConstantExpr>(binary.getRHS())) {
    add(binary.getLHS(),
        factor * cast<AffineConstantExpr>(binary.getRHS()).getValue());
  } else {
    factors[expr] += factor;
    if (factors[expr] == 0)
      factors.erase(expr);
  }
}

std::optional<int64_t> getLinearFactor(AffineExpr expr, unsigned position) {
  int64_t found = 0;
  for (auto [atom, factor] : AffineTerms(expr).factors) {
    if (!atom.isFunctionOfDim(position))
      continue;
    if (!isa<AffineDimExpr>(atom))
      return std::nullopt;
    found = factor;
  }
  return found;
}

bool isQuasiAffine(AffineExpr expr) {
  WalkResult result = expr.walk([](AffineExpr part) {
    auto binary = dyn_cast<AffineBinaryOpExpr>(part);
    if (!binary || part.getKind() == AffineExprKind::Add)
      return WalkResult::advance();
    auto number = dyn_cast<AffineConstantExpr>(binary.getRHS());
    bool valid = number && (part.getKind() == AffineExprKind::Mul ||
                            number.getValue() > 0);
    return valid ? WalkResult::advance() : WalkResult::interrupt();
  });
  return !result.wasInterrupted();
}

Fraction splitDivision(AffineExpr division) {
  auto binary = cast<AffineBinaryOpExpr>(division);
  return {binary.getLHS(),
          cast<AffineConstantExpr>(binary.getRHS()).getValue()};
}

Fraction getFraction(AffineExpr expr) {
  AffineTerms terms(expr);
  if (terms.factors.size() != 1)
    return {expr, 1};
  auto [atom, factor] = terms.factors.front();
  if (factor != 1 || atom.getKind() != AffineExprKind::FloorDiv)
    return {expr, 1};
  auto [dividend, divisor] = splitDivision(atom);
  return {dividend + terms.constant * divisor, divisor};
}

static AffineExpr collectTerms(AffineExpr expr) {
  AffineTerms terms(expr);
  auto sorted = llvm::to_vector(llvm::seq(terms.factors.size()));
  // Dimensions go first and in order, so that equal sums are spelled alike.
  auto rank = [&](size_t index) {
    auto dim = dyn_cast<AffineDimExpr>(terms.factors.begin()[index].first);
    return std::pair(dim ? dim.getPosition() : ~0U, index);
  };
  llvm::sort(sorted, [&](size_t a, size_t b) { return rank(a) < rank(b); });
  AffineExpr sum = getAffineConstantExpr(0, expr.getContext());
  for (size_t index : sorted) {
    auto [atom, factor] = terms.factors.begin()[index];
    if (auto division = dyn_cast<AffineBinaryOpExpr>(atom))
      atom = getAffineBinaryOpExpr(
          atom.getKind(), collectTerms(division.getLHS()), division.getRHS());
    sum = sum + atom * factor;
  }
  return sum + terms.constant;
}

AffineExpr simplifyTerms(AffineExpr expr) {
  // MLIR folds an expression as it is built, which can expose further terms.
  constexpr int kMaxPasses = 8;
  AffineExpr before;
  for (int pass = 0; pass < kMaxPasses && expr != before; ++pass)
    before = std::exchange(expr, collectTerms(expr));
  return expr;
}

/// Replaces each multiple of `e - (e floordiv m) * m` by one of `e mod m`.
static void foldRemainders(AffineTerms &terms) {
  for (auto [atom, factor] : llvm::to_vector(terms.factors)) {
    if (atom.getKind() != AffineExprKind::FloorDiv)
      continue;
    auto quotient = cast<AffineBinaryOpExpr>(atom);
    auto divisor = dyn_cast<AffineConstantExpr>(quotient.getRHS());
    if (!divisor || divisor.getValue() < 1 || factor % divisor.getValue() != 0)
      continue;
    int64_t multiple = -factor / divisor.getValue();
    if (llvm::any_of(AffineTerms(quotient.getLHS()).factors, [&](auto term) {
          return terms.getFactor(term.first) != term.second * multiple;
        }))
      continue;
    terms.add(atom, -factor);
    terms.add(quotient.getLHS(), -multiple);
    terms.add(quotient.getLHS() % divisor, multiple);
  }
}

AffineExpr spellPlainly(AffineExpr expr) {
  AffineTerms terms(simplifyTerms(expr));
  foldRemainders(terms);
  AffineExpr sum = getAffineConstantExpr(0, expr.getContext());
  for (bool isAdded : {true, false}) {
    for (auto [atom, factor] : terms.factors) {
      if ((factor > 0) != isAdded)
        continue;
      if (auto division = dyn_cast<AffineBinaryOpExpr>(atom))
        atom = getAffineBinaryOpExpr(
            atom.getKind(), spellPlainly(division.getLHS()), division.getRHS());
      sum = sum + atom * factor;
    }
  }
  return sum + terms.constant;
}

static StringRef getOperator(AffineExprKind kind) {
  switch (kind) {
  case AffineExprKind::Mod:
    return " mod ";
  case AffineExprKind::FloorDiv:
    return " floordiv ";
  case AffineExprKind::CeilDiv:
    return " ceildiv ";
  default:
    return " * ";
  }
}

/// Prints `expr`, in parentheses unless it is a name or a number.
static void printOperand(raw_ostream &os, AffineExpr expr,
                         const AffineNames &names) {
  if (auto dim = dyn_cast<AffineDimExpr>(expr)) {
    os << names.dims[dim.getPosition()];
  } else if (auto symbol = dyn_cast<AffineSymbolExpr>(expr)) {
    os << names.symbols[symbol.getPosition()];
  } else if (auto value = dyn_cast<AffineConstantExpr>(expr)) {
    os << value.getValue();
  } else {
    os << '(';
    printAffine(os, expr, names);
    os << ')';
  }
}

void printAffine(raw_ostream &os, const AffineTerms &terms,
                 const AffineNames &names) {
  bool first = true;
  for (auto [atom, factor] : terms.factors) {
    if (first)
      os << (factor < 0 ? "-" : "");
    else
      os << (factor < 0 ? " - " : " + ");
    auto binary = dyn_cast<AffineBinaryOpExpr>(atom);
    if (binary && (factor == 1 || (factor == -1 && !first))) {
      printOperand(os, binary.getLHS(), names);
      os << getOperator(binary.getKind());
      printOperand(os, binary.getRHS(), names);
    } else {
      printOperand(os, atom, names);
    }
    if (std::abs(factor) != 1)
      os << " * " << std::abs(factor);
    first = false;
  }
  if (first)
    os << terms.constant;
  else if (terms.constant != 0)
    os << (terms.constant < 0 ? " - " : " + ") << std::abs(terms.constant);
}

void printAffine(raw_ostream &os, AffineExpr expr, const AffineNames &names) {
  printAffine(os, AffineTerms(expr), names);
}

} // namespace mlir::grid

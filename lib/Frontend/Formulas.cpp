//===- Formulas.cpp - Integers as functions of loop variables -------------===//

#include "Formulas.h"
#include "Tabulate.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid::frontend {

/// Each piece may become a copy of the code that uses the formula.
static constexpr size_t kMaxPieces = 32;

static std::optional<int64_t> getConstant(AffineExpr expr) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  return std::nullopt;
}

static Conjunction intersect(Conjunction lhs, const Conjunction &rhs) {
  for (const Constraint &constraint : rhs)
    if (llvm::none_of(lhs, [&](const Constraint &other) {
          return other.expr == constraint.expr &&
                 other.isEquality == constraint.isEquality;
        }))
      lhs.push_back(constraint);
  return lhs;
}

static Formula everywhere(AffineExpr value) { return {{{}, value}}; }

static Formula choose(Constraint test, AffineExpr onTrue, AffineExpr onFalse) {
  Formula formula = {{{test}, onTrue}};
  for (const Conjunction &opposite : negate({test}))
    formula.push_back({opposite, onFalse});
  return formula;
}

/// `lhs kind rhs`, if that is affine.
static Formula applyOperator(AffineExprKind kind, AffineExpr lhs,
                             AffineExpr rhs) {
  bool isAffine =
      kind == AffineExprKind::Add ||
      (kind == AffineExprKind::Mul ? getConstant(lhs) || getConstant(rhs)
                                   : getConstant(rhs).value_or(0) > 0);
  return isAffine ? everywhere(getAffineBinaryOpExpr(kind, lhs, rhs))
                  : Formula();
}

static Formula compare(arith::CmpIPredicate predicate, AffineExpr lhs,
                       AffineExpr rhs) {
  AffineExpr no = getAffineConstantExpr(0, lhs.getContext());
  AffineExpr yes = no + 1;
  using enum arith::CmpIPredicate;
  switch (predicate) {
  case eq:
    return choose({lhs - rhs, /*isEquality=*/true}, yes, no);
  case ne:
    return choose({lhs - rhs, /*isEquality=*/true}, no, yes);
  case slt:
  case ult:
    return choose({lhs - rhs}, no, yes);
  case sle:
  case ule:
    return choose({rhs - lhs}, yes, no);
  case sgt:
  case ugt:
    return choose({rhs - lhs}, no, yes);
  default:
    return choose({lhs - rhs}, yes, no);
  }
}

/// The formula of a binary `op` whose operands are too small to overflow.
static Formula applyOp(Operation *op, AffineExpr lhs, AffineExpr rhs) {
  using Kind = AffineExprKind;
  int64_t constant = getConstant(rhs).value_or(-1);
  bool isShift = constant >= 0 && constant < 60;
  return TypeSwitch<Operation *, Formula>(op)
      .Case([&](arith::AddIOp) { return everywhere(lhs + rhs); })
      .Case([&](arith::SubIOp) { return everywhere(lhs - rhs); })
      .Case([&](arith::MulIOp) { return applyOperator(Kind::Mul, lhs, rhs); })
      .Case<arith::FloorDivSIOp, arith::DivUIOp>(
          [&](auto) { return applyOperator(Kind::FloorDiv, lhs, rhs); })
      .Case<arith::CeilDivSIOp, arith::CeilDivUIOp>(
          [&](auto) { return applyOperator(Kind::CeilDiv, lhs, rhs); })
      .Case([&](arith::RemUIOp) { return applyOperator(Kind::Mod, lhs, rhs); })
      .Case([&](arith::DivSIOp) {
        return constant > 0 ? choose({lhs}, lhs.floorDiv(rhs), lhs.ceilDiv(rhs))
                            : Formula();
      })
      .Case([&](arith::RemSIOp) {
        return constant > 0 ? choose({lhs}, lhs % rhs, -(-lhs % rhs))
                            : Formula();
      })
      .Case([&](arith::ShLIOp) {
        return isShift ? everywhere(lhs * (int64_t{1} << constant)) : Formula();
      })
      .Case<arith::ShRSIOp, arith::ShRUIOp>([&](auto) {
        return isShift ? everywhere(lhs.floorDiv(int64_t{1} << constant))
                       : Formula();
      })
      .Case([&](arith::AndIOp) {
        return constant > 0 && llvm::isMask_64(constant)
                   ? everywhere(lhs % (constant + 1))
                   : Formula();
      })
      .Case<arith::MinSIOp, arith::MinUIOp>(
          [&](auto) { return choose({rhs - lhs}, lhs, rhs); })
      .Case<arith::MaxSIOp, arith::MaxUIOp>(
          [&](auto) { return choose({lhs - rhs}, lhs, rhs); })
      .Case([&](arith::CmpIOp comparison) {
        return compare(comparison.getPredicate(), lhs, rhs);
      })
      .Default({});
}

static bool readsUnsigned(Operation *op) {
  using enum arith::CmpIPredicate;
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return llvm::is_contained({ult, ule, ugt, uge}, comparison.getPredicate());
  return isa<arith::DivUIOp, arith::CeilDivUIOp, arith::RemUIOp, arith::ShRUIOp,
             arith::MinUIOp, arith::MaxUIOp, arith::ExtUIOp,
             arith::IndexCastUIOp>(op);
}

Disjunction getCondition(const Formula &formula, bool truth) {
  Disjunction condition;
  for (const auto &[guard, value] : formula)
    if (value == static_cast<int64_t>(truth))
      condition.push_back(guard);
  return condition;
}

void Formulas::set(Value value, Formula formula) {
  // Where a value could wrap around, it is not affine.
  Type type = value.getType();
  auto fits = [&](const Piece &piece) {
    if (type.isInteger(1))
      return piece.value == 0 || piece.value == 1;
    if (!domain.isSafeToAnalyse(piece.value))
      return false;
    auto [lowest, highest] = domain.getInterval(piece.value);
    return type.isIndex() ||
           (llvm::isIntN(type.getIntOrFloatBitWidth(), lowest) &&
            llvm::isIntN(type.getIntOrFloatBitWidth(), highest));
  };
  if (!formula.empty() && llvm::all_of(formula, fits))
    known[value] = std::move(formula);
}

Formula Formulas::prune(const Formula &formula) const {
  Formula kept;
  for (const auto &[guard, value] : formula) {
    if (!domain.isSafeToAnalyse(value))
      return {};
    if (domain.excludes(guard))
      continue;
    if (kept.size() == kMaxPieces)
      return {};
    kept.push_back({domain.simplify(guard), domain.simplify(value)});
  }
  if (!kept.empty() && llvm::all_of(kept, [&](const Piece &piece) {
        return piece.value == kept.front().value;
      }))
    return everywhere(kept.front().value);
  return kept;
}

Formula Formulas::combine(const Formula &lhs, const Formula &rhs,
                          Combiner fn) const {
  Formula product;
  for (const Piece &left : lhs) {
    for (const Piece &right : rhs) {
      Formula pieces = fn(left.value, right.value);
      if (pieces.empty())
        return {};
      Conjunction both = intersect(left.guard, right.guard);
      for (const auto &[guard, value] : pieces)
        product.push_back({intersect(both, guard), value});
    }
  }
  return prune(product);
}

Formula Formulas::select(const Disjunction &holds, const Formula &onTrue,
                         const Disjunction &fails,
                         const Formula &onFalse) const {
  Formula pieces;
  auto add = [&](const Disjunction &condition, const Formula &formula) {
    for (const Conjunction &alternative : condition)
      for (const auto &[guard, value] : formula)
        pieces.push_back({intersect(alternative, guard), value});
    return condition.empty() || !formula.empty();
  };
  return add(holds, onTrue) && add(fails, onFalse) ? prune(pieces) : Formula();
}

Formula Formulas::asUnsigned(Formula formula) const {
  for (const auto &[guard, value] : formula)
    if (!domain.excludes(intersect(guard, {{-value - 1}})))
      return {};
  return formula;
}

Formula Formulas::evaluate(AffineExpr expr, ValueRange dims,
                           ValueRange symbols) const {
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return lookup(dims[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return lookup(symbols[symbol.getPosition()]);
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return prune(everywhere(expr));
  return combine(evaluate(binary.getLHS(), dims, symbols),
                 evaluate(binary.getRHS(), dims, symbols),
                 [&](AffineExpr lhs, AffineExpr rhs) {
                   return applyOperator(expr.getKind(), lhs, rhs);
                 });
}

Formula Formulas::deriveBinary(Operation *op) const {
  Formula lhs = lookup(op->getOperand(0));
  Formula rhs = lookup(op->getOperand(1));
  if (op->getOperand(0).getType().isInteger(1)) {
    if (lhs.empty())
      return {};
    Disjunction holds = getCondition(lhs, true);
    Disjunction fails = getCondition(lhs, false);
    AffineExpr no = getAffineConstantExpr(0, op->getContext());
    if (isa<arith::AndIOp>(op))
      return select(holds, rhs, fails, everywhere(no));
    if (isa<arith::OrIOp>(op))
      return select(holds, everywhere(no + 1), fails, rhs);
    if (!isa<arith::XOrIOp>(op))
      return {};
    return combine(lhs, rhs, [](AffineExpr left, AffineExpr right) {
      return everywhere((left + right) % 2);
    });
  }
  // Reading a negative number as unsigned adds 2^width, which does not change
  // its remainder by a power of two.
  auto isPowerOfTwo = [](const Piece &piece) {
    int64_t divisor = getConstant(piece.value).value_or(0);
    return divisor > 0 && llvm::isPowerOf2_64(divisor);
  };
  if (readsUnsigned(op) &&
      !(isa<arith::RemUIOp>(op) && llvm::all_of(rhs, isPowerOfTwo))) {
    lhs = asUnsigned(lhs);
    rhs = asUnsigned(rhs);
  }
  return combine(lhs, rhs, [&](AffineExpr left, AffineExpr right) {
    return applyOp(op, left, right);
  });
}

Formula Formulas::deriveCast(Operation *op) const {
  Formula formula = lookup(op->getOperand(0));
  if (readsUnsigned(op))
    return asUnsigned(formula);
  // Extending the sign of a true i1 gives -1.
  if (op->getOperand(0).getType().isInteger(1))
    for (Piece &piece : formula)
      piece.value = -piece.value;
  return formula;
}

Formula Formulas::derive(Operation *op) const {
  if (isa<arith::IndexCastOp, arith::IndexCastUIOp, arith::ExtSIOp,
          arith::ExtUIOp, arith::TruncIOp>(op))
    return deriveCast(op);
  if (isa<arith::FPToSIOp, arith::FPToUIOp>(op))
    return prune(tabulate(op, *this, domain));
  if (isa<math::AbsIOp>(op)) {
    Formula operand = lookup(op->getOperand(0));
    return combine(operand, operand, [](AffineExpr value, AffineExpr) {
      return choose({value}, value, -value);
    });
  }
  if (auto choice = dyn_cast<arith::SelectOp>(op)) {
    Formula condition = lookup(choice.getCondition());
    return select(getCondition(condition, true), lookup(choice.getTrueValue()),
                  getCondition(condition, false),
                  lookup(choice.getFalseValue()));
  }
  return op->getNumOperands() == 2 ? deriveBinary(op) : Formula();
}

SmallVector<AffineExpr> Formulas::getExtrema(const Formula &formula,
                                             bool minimum) const {
  SetVector<AffineExpr> values;
  for (const Piece &piece : formula)
    values.insert(piece.value);
  for (const auto &[guard, value] : formula)
    for (AffineExpr other : values)
      if (!domain.excludes(intersect(
              guard, {{(minimum ? value - other : other - value) - 1}})))
        return {};
  return SmallVector<AffineExpr>(values.getArrayRef());
}

} // namespace mlir::grid::frontend

//===- Num.cpp - Operators that emit arithmetic ops -----------------------===//

#include "gridloom/Algorithms/Code.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid {

using namespace arith;

Num::Num(Code &code, Value value) {
  if (auto constant = value.getDefiningOp<ConstantIndexOp>()) {
    literal = constant.value();
  } else {
    this->code = &code;
    this->value = value;
  }
}

/// Folds two literals, and otherwise gives `emit` two values of one type.
template <typename Fold, typename Emit>
static Num combine(Num a, Num b, Fold fold, Emit emit) {
  Num typed = a.getLiteral() ? b : a;
  if (typed.getLiteral())
    return static_cast<int64_t>(fold(*a.getLiteral(), *b.getLiteral()));
  Code &code = *typed.getCode();
  Value left = code.get(a, typed.getType());
  return emit(code, left, code.get(b, typed.getType()));
}

template <typename IntOp, typename FloatOp = IntOp, typename Fold>
static Num compute(Num a, Num b, Fold fold) {
  return combine(a, b, fold, [](Code &code, Value left, Value right) {
    return isa<FloatType>(left.getType()) ? code.make<FloatOp>(left, right)
                                          : code.make<IntOp>(left, right);
  });
}

template <typename Fold>
static Num compare(CmpIPredicate predicate, Num a, Num b, Fold fold) {
  return combine(a, b, fold, [&](Code &code, Value left, Value right) {
    return code.make<CmpIOp>(predicate, left, right);
  });
}

Num operator+(Num a, Num b) {
  return compute<AddIOp, AddFOp>(a, b, std::plus());
}
Num operator-(Num a, Num b) {
  return compute<SubIOp, SubFOp>(a, b, std::minus());
}
Num operator*(Num a, Num b) {
  return compute<MulIOp, MulFOp>(a, b, std::multiplies());
}
Num operator/(Num a, Num b) {
  return compute<DivSIOp, DivFOp>(a, b, std::divides());
}
Num operator%(Num a, Num b) { return compute<RemSIOp>(a, b, std::modulus()); }
Num operator<<(Num a, Num b) {
  return compute<ShLIOp>(a, b, [](int64_t x, int64_t y) { return x << y; });
}
Num operator>>(Num a, Num b) {
  return compute<ShRSIOp>(a, b, [](int64_t x, int64_t y) { return x >> y; });
}
Num operator&(Num a, Num b) { return compute<AndIOp>(a, b, std::bit_and()); }
Num operator|(Num a, Num b) { return compute<OrIOp>(a, b, std::bit_or()); }
Num operator^(Num a, Num b) { return compute<XOrIOp>(a, b, std::bit_xor()); }
Num min(Num a, Num b) { return compute<MinSIOp>(a, b, std::ranges::min); }
Num max(Num a, Num b) { return compute<MaxSIOp>(a, b, std::ranges::max); }

Num operator==(Num a, Num b) {
  return compare(CmpIPredicate::eq, a, b, std::equal_to());
}
Num operator!=(Num a, Num b) {
  return compare(CmpIPredicate::ne, a, b, std::not_equal_to());
}
Num operator<(Num a, Num b) {
  return compare(CmpIPredicate::slt, a, b, std::less());
}
Num operator<=(Num a, Num b) {
  return compare(CmpIPredicate::sle, a, b, std::less_equal());
}
Num operator>(Num a, Num b) { return b < a; }
Num operator>=(Num a, Num b) { return b <= a; }
Num operator!(Num condition) { return condition ^ 1; }

Num select(Num condition, Num onTrue, Num onFalse) {
  if (std::optional<int64_t> known = condition.getLiteral())
    return *known ? onTrue : onFalse;
  Code &code = *condition.getCode();
  Type type = (onTrue.getLiteral() ? onFalse : onTrue).getType();
  Value first = code.get(onTrue, type);
  return code.make<arith::SelectOp>(condition.getValue(), first,
                                    code.get(onFalse, type));
}

Nums select(Num condition, ArrayRef<Num> onTrue, ArrayRef<Num> onFalse) {
  Nums chosen;
  for (auto [a, b] : llvm::zip_equal(onTrue, onFalse))
    chosen.push_back(select(condition, a, b));
  return chosen;
}

Num lookUp(ArrayRef<int64_t> table, Num index) {
  Num found = table.front();
  for (int64_t k = 1; k < static_cast<int64_t>(table.size()); ++k)
    if (table[k] != table.front())
      found = select(index == k, table[k], found);
  return found;
}

Num flatten(ArrayRef<Num> point, ArrayRef<int64_t> extents) {
  Num number = 0;
  for (auto [coordinate, extent] : llvm::zip_equal(point, extents))
    number = number * extent + coordinate;
  return number;
}

Nums unflatten(Num number, ArrayRef<int64_t> extents) {
  Nums point(extents.size());
  for (size_t k = extents.size(); k-- > 0;) {
    point[k] = k == 0 ? number : number % extents[k];
    number = number / extents[k];
  }
  return point;
}

static Num evaluate(AffineExpr expr, ArrayRef<Num> dims,
                    ArrayRef<Num> symbols) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return dims[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbols[symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Num a = evaluate(binary.getLHS(), dims, symbols);
  Num b = evaluate(binary.getRHS(), dims, symbols);
  auto divideDown = [&](Num dividend) {
    return compute<FloorDivSIOp>(dividend, b,
                                 llvm::divideFloorSigned<int64_t, int64_t>);
  };
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return a + b;
  case AffineExprKind::Mul:
    return a * b;
  case AffineExprKind::FloorDiv:
    return divideDown(a);
  case AffineExprKind::CeilDiv:
    return divideDown(a + (b - 1));
  default:
    return a - divideDown(a) * b;
  }
}

Nums evaluate(AffineMap map, ArrayRef<Num> inputs) {
  return llvm::map_to_vector<4>(map.getResults(), [&](AffineExpr expr) {
    return evaluate(expr, inputs, inputs.drop_front(map.getNumDims()));
  });
}

} // namespace mlir::grid

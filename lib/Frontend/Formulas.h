//===- Formulas.h - Integers as functions of loop variables -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_FRONTEND_FORMULAS_H
#define GRIDLOOM_LIB_FRONTEND_FORMULAS_H

#include "Domain.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid::frontend {

struct Piece {
  Conjunction guard;
  AffineExpr value;
};

/// A piecewise affine function. The guards cover the domain, and pieces agree
/// where they overlap. Integers are read as signed, except that an i1 is 0 or
/// 1. A formula without pieces stands for a value that is not such a function.
using Formula = SmallVector<Piece, 1>;

/// Where a formula of an i1 is true, or where it is false.
Disjunction getCondition(const Formula &formula, bool truth);

/// Finds and keeps the formulas of integer values. A formula is valid wherever
/// its value is in scope.
class Formulas {
public:
  explicit Formulas(const Domain &domain) : domain(domain) {}

  Formula lookup(Value value) const { return known.lookup(value); }
  void set(Value value, Formula formula);

  /// The formula of the one result of `op`, from those of its operands.
  Formula derive(Operation *op) const;
  Formula evaluate(AffineExpr expr, ValueRange dims, ValueRange symbols) const;
  Formula select(const Disjunction &holds, const Formula &onTrue,
                 const Disjunction &fails, const Formula &onFalse) const;

  /// If `formula` is the minimum (or maximum) of some affine expressions,
  /// returns those. Otherwise returns none.
  SmallVector<AffineExpr> getExtrema(const Formula &formula,
                                     bool minimum) const;

private:
  using Combiner = function_ref<Formula(AffineExpr, AffineExpr)>;

  Formula combine(const Formula &lhs, const Formula &rhs, Combiner fn) const;
  Formula prune(const Formula &formula) const;
  Formula asUnsigned(Formula formula) const;
  Formula deriveBinary(Operation *op) const;
  Formula deriveCast(Operation *op) const;

  const Domain &domain;
  DenseMap<Value, Formula> known;
};

} // namespace mlir::grid::frontend

#endif // GRIDLOOM_LIB_FRONTEND_FORMULAS_H

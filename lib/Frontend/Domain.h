//===- Domain.h - The iterations that reach a point of the code -*- C++ -*-===//
//
// Dimension k of every expression here is the variable of the k-th enclosing
// loop, counted from the outermost. There are no symbols.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_FRONTEND_DOMAIN_H
#define GRIDLOOM_LIB_FRONTEND_DOMAIN_H

#include "Limits.h"

#include "gridloom/Dialect/Interval.h"

#include "mlir/IR/IntegerSet.h"

#include <bitset>

namespace mlir::grid::frontend {

/// `expr >= 0`, or `expr == 0`.
struct Constraint {
  AffineExpr expr;
  bool isEquality = false;
};

/// Holds where all of its constraints do.
using Conjunction = SmallVector<Constraint, 2>;
/// Holds where any of its conjunctions does.
using Disjunction = SmallVector<Conjunction, 1>;

Disjunction negate(const Conjunction &conjunction);

/// The set of a conjunction that has at least one constraint.
IntegerSet getIntegerSet(const Conjunction &conjunction, unsigned depth);

enum class Occurs : uint8_t { Never, Sometimes, Unknown };

/// The values that the loops' variables take at one point of the program. It
/// changes as loops and conditions are entered and left.
class Domain {
public:
  /// Enters a loop from the greatest of `lower` to below the least of `upper`.
  void enterLoop(ArrayRef<AffineExpr> lower, ArrayRef<AffineExpr> upper);
  void leaveLoop();
  void enterCondition(Disjunction condition);
  void leaveCondition();

  unsigned getDepth() const { return intervals.size(); }

  /// Whether `expr` is short, and no part of it comes near overflow. The
  /// queries below accept only such expressions, and sums of a few of them.
  bool isSafeToAnalyse(AffineExpr expr) const;

  /// Bounds on `expr` that follow from the loops alone.
  Interval getInterval(AffineExpr expr) const {
    return grid::getInterval(expr, intervals);
  }

  /// `expr` in canonical form, without the divisions that the loop bounds
  /// resolve.
  AffineExpr simplify(AffineExpr expr) const;

  /// `conjunction` without the constraints that the loops guarantee.
  Conjunction simplify(const Conjunction &conjunction) const;

  /// Whether some iteration satisfies `conjunction`.
  Occurs find(const Conjunction &conjunction) const;
  bool excludes(const Conjunction &conjunction) const {
    return find(conjunction) == Occurs::Never;
  }

private:
  using Variables = std::bitset<kMaxLoopDepth>;
  /// What an enclosing loop or condition guarantees.
  struct Guarantee {
    Disjunction condition;
    Variables variables;
  };

  static Variables getVariables(ArrayRef<Conjunction> condition);
  AffineExpr reduceDivisions(AffineExpr expr) const;
  SmallVector<const Disjunction *> getRelated(Variables variables) const;

  SmallVector<Interval> intervals;
  SmallVector<Guarantee, 0> guarantees;
};

} // namespace mlir::grid::frontend

#endif // GRIDLOOM_LIB_FRONTEND_DOMAIN_H

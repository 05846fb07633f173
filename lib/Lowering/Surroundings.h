//===- Surroundings.h - What the loops around an op tell --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_SURROUNDINGS_H
#define GRIDLOOM_LIB_LOWERING_SURROUNDINGS_H

#include "gridloom/Polyhedral/Loops.h"
#include "gridloom/Polyhedral/Scanner.h"

namespace mlir::grid {

/// The loops and conditions around a place. Its expressions have a dimension
/// for each loop, from the outermost inward.
class Surroundings {
public:
  explicit Surroundings(MLIRContext *context);

  void enterLoop(Value variable, const Bounds &bounds);
  void enterCondition(IntegerSet condition);

  const LoopContext &getLoops() const { return loops; }
  /// `expr` without the variables that the conditions tie to outer ones, so
  /// that expressions which they make equal are the same.
  AffineExpr reduce(AffineExpr expr) const;
  /// `exprs` as plainly as they can be written here, and the map's operands.
  std::pair<AffineMap, SmallVector<Value>>
  spell(ArrayRef<AffineExpr> exprs) const;
  /// If a loop over `bounds` makes at most one trip, with its variable at the
  /// quotient of an outer one, that quotient. Otherwise null.
  AffineExpr findOnlyValue(const Bounds &bounds) const;
  /// The condition under which `value` lies within `bounds`, leaving out what
  /// is known. Null if it never does, or that is too intricate to tell.
  IntegerSet getCondition(AffineExpr value, const Bounds &bounds) const;
  /// `condition` without the constraints that its others and the surroundings
  /// imply. Null if none is left.
  IntegerSet dropImplied(IntegerSet condition) const;

private:
  /// Its domain may hold further points.
  LoopContext loops;
  /// For each variable, what `reduce` puts in its place.
  Exprs reduced;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_SURROUNDINGS_H

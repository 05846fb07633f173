//===- Conjunction.h - Constraints on their way to isl ----------*- C++ -*-===//
//
// isl makes each quotient a variable, and then tests for integer points after
// every intersection. But `x <= e floordiv 18` is just `18 x <= e`, which needs
// neither. Bounds of loops and blocks of layouts nearly all have that form.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_POLYHEDRAL_CONJUNCTION_H
#define GRIDLOOM_LIB_POLYHEDRAL_CONJUNCTION_H

#include "IslBridge.h"

#include "gridloom/Dialect/AffineTerms.h"

namespace mlir::grid {

class Conjunction {
public:
  /// Adds `slack >= 0`, or `slack == 0`.
  void add(AffineExpr slack, bool isEquality = false);

  /// Consumes `set`, and gives those of its points where all constraints hold.
  isl_set *restrict(isl_set *set) const;

private:
  isl_mat *getMatrix(bool ofEqualities, unsigned numDims) const;

  SmallVector<std::pair<AffineTerms, bool>, 4> linear;
  /// The constraints that still have a quotient or a remainder.
  SmallVector<std::pair<AffineExpr, bool>> others;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_POLYHEDRAL_CONJUNCTION_H

//===- Digits.h - Cyclic layouts as blocks ----------------------*- C++ -*-===//
//
// A cyclic layout deals out the indices of each period again. With an index
// written as two digits, its period and its place in the period, that is a
// block layout of the second digit, and needs no strides.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_LOWERING_DIGITS_H
#define GRIDLOOM_LIB_LOWERING_DIGITS_H

#include "Events.h"

namespace mlir::grid {

/// An array in which each cyclic subscript is two digits.
class Digits {
public:
  explicit Digits(Value array);

  ArrayRef<int64_t> getShape() const { return shape; }
  /// From the digits to a processor; null for an array without a layout.
  LayoutAttr getLayout() const { return layout; }
  /// The digits of a word.
  Exprs split(ArrayRef<AffineExpr> subscripts) const;
  /// Restates a set whose last dimensions are a word's subscripts.
  IntSet split(const IntSet &points) const;
  bool isCyclic() const { return shape.size() > periods.size(); }

private:
  Exprs merge(ArrayRef<AffineExpr> digits) const;

  /// For each subscript; 1 if it is not cyclic.
  SmallVector<int64_t> periods;
  SmallVector<int64_t> shape;
  LayoutAttr layout;
};

/// Names all words of `activity` by their digits.
void splitWords(Activity &activity);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_DIGITS_H

//===- AffineLowering.h - Affine expressions, in C --------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_TARGET_C_AFFINELOWERING_H
#define GRIDLOOM_LIB_TARGET_C_AFFINELOWERING_H

#include "CBuilder.h"

#include "mlir/IR/IntegerSet.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace mlir::grid::target {

/// Writes expressions over some dimensions and symbols as a person would, with
/// `a - b` for `a + b * -1`, and with C's own division where that is right.
class AffineLowering {
public:
  AffineLowering(CBuilder &builder, unsigned numDims)
      : builder(builder), numDims(numDims) {}

  /// The dimensions come first.
  void addInput(Value value, const ConstantIntRanges &range) {
    inputs.push_back(value);
    ranges.push_back(range);
  }

  ConstantIntRanges getRange(AffineExpr expr) const;
  Value lower(AffineExpr expr);
  /// The results of `map`, combined by the function `helper`.
  Value lowerExtreme(AffineMap map, StringRef helper);
  Value lowerCondition(IntegerSet set);

private:
  /// The terms of a sum that are added, and those that are subtracted.
  struct Terms {
    void add(AffineExpr expr);

    SmallVector<AffineExpr> added;
    SmallVector<AffineExpr> subtracted;
  };

  Value lowerSum(ArrayRef<AffineExpr> terms);
  Value lowerTerm(AffineExpr expr);

  CBuilder &builder;
  unsigned numDims;
  SmallVector<Value> inputs;
  SmallVector<ConstantIntRanges> ranges;
};

} // namespace mlir::grid::target

#endif // GRIDLOOM_LIB_TARGET_C_AFFINELOWERING_H

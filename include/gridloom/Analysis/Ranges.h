//===- Ranges.h - The values that integers can take -------------*- C++ -*-===//

#ifndef GRIDLOOM_ANALYSIS_RANGES_H
#define GRIDLOOM_ANALYSIS_RANGES_H

#include "mlir/IR/Operation.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace mlir::grid {

/// An interval for each integer under an op, from one walk. Loop-carried
/// values, and results that are computed inside a branch, get the full range.
/// MLIR's own range analysis is not used, since it cannot be told what an array
/// holds.
class Ranges {
public:
  explicit Ranges(Operation *root)
      : Ranges(root, DenseMap<Value, ConstantIntRanges>()) {}
  /// `given` has the ranges of some arguments, and of all the words of some
  /// arrays, which nothing may alias.
  Ranges(Operation *root, DenseMap<Value, ConstantIntRanges> given);

  ConstantIntRanges get(Value integer) const;

  /// Whether `subscript` is always at least 0 and less than `extent`.
  bool isWithin(Value subscript, int64_t extent) const;

private:
  void visit(Operation *op);
  void setCounter(Value counter, ArrayRef<ConstantIntRanges> starts,
                  ArrayRef<ConstantIntRanges> ends);
  SmallVector<ConstantIntRanges> evaluate(AffineMap map,
                                          ValueRange operands) const;

  DenseMap<Value, ConstantIntRanges> ranges;
};

} // namespace mlir::grid

#endif // GRIDLOOM_ANALYSIS_RANGES_H

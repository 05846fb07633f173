//===- Interval.h - Bounds on an affine expression --------------*- C++ -*-===//

#ifndef GRIDLOOM_DIALECT_INTERVAL_H
#define GRIDLOOM_DIALECT_INTERVAL_H

#include "mlir/IR/AffineExpr.h"

namespace mlir::grid {

/// A closed range of integers.
struct Interval {
  bool operator==(const Interval &) const = default;

  int64_t min = 0;
  int64_t max = -1;

  int64_t size() const { return max - min + 1; }
};

/// The box from 0 up to but excluding `extents`.
SmallVector<Interval> toRanges(ArrayRef<int64_t> extents);

/// Bounds on a quasi-affine `expr` while each dimension stays within its entry
/// of `box`. They are exact if the box is one point, and nothing overflows on
/// the way: a bound that does not fit becomes the nearest number that does.
Interval getInterval(AffineExpr expr, ArrayRef<Interval> box);

} // namespace mlir::grid

#endif // GRIDLOOM_DIALECT_INTERVAL_H

//===- Compare.h - Whether two runs agree -----------------------*- C++ -*-===//

#ifndef GRIDLOOM_DATA_COMPARE_H
#define GRIDLOOM_DATA_COMPARE_H

#include "gridloom/Data/HostArray.h"

#include <optional>
#include <string>

namespace mlir::grid {

/// How far a float may move when sums are reordered.
///
/// Reordering n terms moves their sum by at most n * epsilon times the sum of
/// their magnitudes. Where terms cancel, the result says nothing of those
/// magnitudes, so they are taken from the inputs.
class Tolerance {
public:
  /// `sumType` is the least precise type in which the program adds or
  /// multiplies floats. With `hasProducts`, a term may be a product of inputs.
  Tolerance(ArrayRef<HostArray> inputs, FloatType sumType, bool hasProducts);

  /// The most by which a word of a float array may differ from `expected`.
  double getBound(const HostArray &expected) const;

private:
  FloatType sumType;
  /// The words of the largest input, which stand for the terms of a sum.
  int64_t terms = 0;
  /// The largest sum of magnitudes, or of squares, over one input.
  double mass = 0;
};

struct Mismatch {
  SmallVector<int64_t> subscripts;
  std::string expected;
  std::string found;
};

struct Comparison {
  /// The first in row-major order.
  std::optional<Mismatch> first;
  int64_t mismatches = 0;
  /// Among the floats that are within the bound.
  double largestDifference = 0;
};

/// Compares two arrays of one type and shape bit for bit, with all NaNs equal.
/// Given a bound, finite floats may differ by that much.
Comparison compare(const HostArray &expected, const HostArray &found,
                   std::optional<double> bound = std::nullopt);

} // namespace mlir::grid

#endif // GRIDLOOM_DATA_COMPARE_H

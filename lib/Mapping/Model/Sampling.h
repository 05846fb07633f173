//===- Sampling.h - A few points that stand for a large set -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_MODEL_SAMPLING_H
#define GRIDLOOM_LIB_MAPPING_MODEL_SAMPLING_H

#include "gridloom/Polyhedral/IntSet.h"

#include <vector>

namespace mlir::grid {

using Coordinates = SmallVector<int64_t, 4>;

/// One value of a set's leading dimensions.
struct Sample {
  /// How many such values it stands for.
  double weight;
  Coordinates key;
};

/// A bounded polyhedron, as bounds on each dimension in terms of those before.
class SampledPolyhedron {
public:
  /// The pieces of `points`, without their strides. They may overlap.
  static std::vector<SampledPolyhedron> split(const IntSet &points);

  /// At most `count` evenly spread values of the first `numKeys` dimensions.
  std::vector<Sample> sample(unsigned numKeys, unsigned count) const;
  bool contains(ArrayRef<int64_t> key) const;
  /// Adds the corners of what the other dimensions range over, given a `key`
  /// that it contains.
  void addCorners(ArrayRef<int64_t> key,
                  SmallVectorImpl<Coordinates> &corners) const;

private:
  explicit SampledPolyhedron(IntSet points);

  /// The range of the dimension that follows `prefix`.
  Interval getRange(ArrayRef<int64_t> prefix) const;
  void addCorners(Coordinates &point, size_t numKeys,
                  SmallVectorImpl<Coordinates> &corners) const;

  /// The factors of the dimensions and then a constant, whose sum is not
  /// negative.
  using Row = SmallVector<double, 8>;
  std::vector<std::vector<Row>> rows;
};

/// Samples of the union of `pieces`, whose number does not depend on its size.
std::vector<Sample> sampleUnion(ArrayRef<const SampledPolyhedron *> pieces,
                                unsigned numKeys, unsigned count);

/// Coordinate `dim` of point `index` of a Kronecker sequence in the unit cube,
/// which covers it more evenly than random points do.
double getSpreadFraction(unsigned index, unsigned dim);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_MODEL_SAMPLING_H

//===- Sampling.h - A few points that stand for a large set -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SAMPLING_H
#define GRIDLOOM_LIB_MAPPING_SAMPLING_H

#include "gridloom/Polyhedral/IntSet.h"

#include <vector>

namespace mlir::grid {

using Coordinates = SmallVector<int64_t, 4>;

/// One value of a set's leading dimensions, and the corners of what the other
/// dimensions then range over.
struct Sample {
  /// How many such values it stands for.
  double weight;
  Coordinates key;
  SmallVector<Coordinates, 2> corners;
};

/// Evenly spread samples of a bounded set, ignoring strides. Their number does
/// not depend on the set's size.
std::vector<Sample> sample(const IntSet &points, unsigned numKeys);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SAMPLING_H

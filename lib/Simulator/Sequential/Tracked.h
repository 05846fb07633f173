//===- Tracked.h - Floats that carry a bound on their error -----*- C++ -*-===//
//
// A tracked float stands for the value that the grid has in its place, whatever
// order the grid chose. It is a vector of four f64:
//
//   value  computed in f64, in the source's order
//   error  that the terms of the sum so far brought with them
//   mass   the sum of those terms' magnitudes
//   terms  their number
//
// Summing n terms in any order is off by at most n - 1 roundings of their mass.
// An addition therefore just adds two vectors, and the first other op to use a
// sum turns it into an interval.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_TRACKED_H
#define GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_TRACKED_H

#include "gridloom/Algorithms/Code.h"
#include "gridloom/Simulator/Sequential.h"

namespace mlir::grid {

VectorType getTrackedType(MLIRContext *context);

/// The intervals of tracked words that stand for values of `type`.
std::vector<Enclosure::Word> readIntervals(const HostArray &words,
                                           FloatType type, SumError rule);

Value negateTracked(Code &code, Value tracked);

/// Two f64 of the generated code. The grid's value lies within `radius` of
/// `center`, and a radius that is not finite bounds nothing.
struct Ball {
  /// Of a plain float, or of a tracked one that stands for a value of `type`.
  static Ball of(Code &code, Value real, FloatType type, SumError rule);

  bool isExact() const { return radius.getLiteral().has_value(); }
  Num getRadius() const;
  /// As a tracked sum of one term.
  Value pack() const;

  Num center;
  /// The literal 0 for a plain float.
  Num radius;
};

/// Encloses the float results of `op`, given `operands`, whose entries are
/// empty for integers. `type` is that of its results in the source.
SmallVector<Ball, 2> propagate(Code &code, Operation *op,
                               ArrayRef<std::optional<Ball>> operands,
                               FloatType type);

/// Whether comparing `a` and `b` may give another result than comparing their
/// centers.
Num areClose(const Ball &a, const Ball &b);

/// `chosen`, grown to take in `other`.
Ball getHull(const Ball &chosen, const Ball &other);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_TRACKED_H

//===- Multicast.h - How a word spreads along a line ------------*- C++ -*-===//
//
// A word covers its distance one digit at a time, the most significant first.
// In radix 2 that is a tree: on a line of 6 it goes from 0 to 4, then from 0
// to 2, and then from 0, 2 and 4 to their neighbours. In a radix as large as
// the line it is a pipeline. A reduction takes the same legs backwards.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_MACHINE_MULTICAST_H
#define GRIDLOOM_MACHINE_MULTICAST_H

#include "gridloom/Machine/Geometry.h"

namespace mlir::grid {

/// Each processor that has the word starts a chain of `length` processors,
/// `stride` apart, in which each passes it to the next.
struct Leg {
  bool operator==(const Leg &) const = default;

  int64_t stride;
  int64_t length;
};

inline constexpr int64_t kPipelineRadix = Geometry::kMaxProcessors;
inline constexpr int64_t kTreeRadix = 2;

/// The legs, in order, by which a word reaches all of a line of `extent`
/// processors from the first. Chains end where the line does.
SmallVector<Leg, 2> getLegs(int64_t extent, int64_t radix);

} // namespace mlir::grid

#endif // GRIDLOOM_MACHINE_MULTICAST_H

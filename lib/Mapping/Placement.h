//===- Placement.h - Where arrays live and statements run -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_PLACEMENT_H
#define GRIDLOOM_LIB_MAPPING_PLACEMENT_H

#include "Estimate.h"

#include <deque>

namespace mlir::grid {

/// A function with the profile of each of its nests.
struct Program {
  func::FuncOp function;
  std::deque<NestProfile> nests;
};

struct Placement {
  Topology topology;
  Layouts layouts;
  /// For each nest, where each of its statements runs.
  std::vector<SmallVector<AffineMap>> places;
};

/// Whether blocks on `topology` can spread the largest arguments as widely as
/// the cost model demands.
bool canSpan(func::FuncOp function, const Topology &topology);

/// Picks a layout for each array, and runs each statement at the home of some
/// word, so as to minimise energy times the steps if nothing had to wait.
Placement choosePlacement(const Program &program, const Topology &topology);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_PLACEMENT_H

//===- Tracking.h - A program that bounds its own errors --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_TRACKING_H
#define GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_TRACKING_H

#include "gridloom/Simulator/Sequential.h"

namespace mlir::grid {

struct Tracking {
  /// The outputs that are tracked. The entry no longer passes any other to the
  /// host.
  SmallVector<unsigned> outputs;
  /// The least precise type of any tracked float. Null if there are none.
  FloatType leastPrecise;
  bool hasProducts = false;
  /// For each op that makes an integer of a tracked float, the outputs that
  /// depend on it.
  SmallVector<SmallVector<unsigned>> decisions;
};

/// Inlines everything into `entry`, and there replaces each float that
/// reordered work reaches by a tracked one. All else computes as before, and so
/// has exactly the grid's values. The external global `flags` has a byte for
/// each decision, which the code sets if some order could turn it the other
/// way.
FailureOr<Tracking> trackErrors(func::FuncOp entry, SumError rule,
                                StringRef flags);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_TRACKING_H

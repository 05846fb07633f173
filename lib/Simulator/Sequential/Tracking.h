//===- Tracking.h - A program that bounds its own errors --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_TRACKING_H
#define GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_TRACKING_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// An external `bool`, which tracking code sets if some order of the sums could
/// give an integer another value.
inline constexpr StringLiteral kDivergenceFlag = "host.diverges";

struct Tracking {
  /// Those that are tracked. The entry no longer hands over any other.
  SmallVector<unsigned> outputs;
  /// Among the types of the tracked floats. Null if there are none.
  FloatType leastPrecise;
};

/// Inlines everything into `entry`, and there replaces each float that
/// reordered work reaches by a tracked one. All else computes as before, and so
/// has exactly the grid's values.
FailureOr<Tracking> trackErrors(func::FuncOp entry);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_TRACKING_H

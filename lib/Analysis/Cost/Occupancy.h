//===- Occupancy.h - What the memories hold at each op ----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_OCCUPANCY_H
#define GRIDLOOM_LIB_ANALYSIS_COST_OCCUPANCY_H

#include "gridloom/Machine/Capacity.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid::cost {

/// What one memory holds. A buffer that is allocated in a loop or a branch is
/// also freed there, so the contents are the same each time an op runs.
struct Occupancy {
  /// The home buffers, which are live from the start wherever their ops stand.
  Footprint homes;
  /// Just after each `grid.alloc`.
  DenseMap<Operation *, Footprint> after;
};

/// The occupancy of all memories of a processor together. Fails if one of them,
/// or a store, overflows at any op, even an op that may never run.
FailureOr<Occupancy> checkOccupancy(func::FuncOp function);

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_OCCUPANCY_H

//===- Rooms.h - What resident arrays leave free ----------------*- C++ -*-===//

#ifndef GRIDLOOM_ACCELERATOR_ROOMS_H
#define GRIDLOOM_ACCELERATOR_ROOMS_H

#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Tiling/Hierarchy.h"

namespace mlir::grid::tiling {

/// The memories of a function's machine, as each op at the top of the function
/// finds them. An array takes room in its store from its first use to its last.
class Rooms {
public:
  explicit Rooms(func::FuncOp function);

  /// Refuses arrays that do not fit their store together.
  LogicalResult check() const;
  /// With the room that is left while `op` runs.
  Hierarchy getAt(Operation *op) const;

  /// With nothing resident.
  const Hierarchy whole;

private:
  func::FuncOp function;
  /// By op, and then by store.
  DenseMap<Operation *, SmallVector<Footprint, 2>> taken;
};

Footprint getFootprint(Value array);

/// The machine of `function`, which must have stores.
Hierarchy getHierarchy(func::FuncOp function);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_ACCELERATOR_ROOMS_H

//===- AutomaticGrid.h - The grid of --grid=auto ----------------*- C++ -*-===//

#ifndef GRIDLOOM_MAPPING_AUTOMATICGRID_H
#define GRIDLOOM_MAPPING_AUTOMATICGRID_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// The grid with a processor for each word of the largest array, and the room
/// that the algorithms of `function` need to keep their memory constant.
Geometry getAutomaticGrid(func::FuncOp function);

} // namespace mlir::grid

#endif // GRIDLOOM_MAPPING_AUTOMATICGRID_H

//===- Mapper.h - Chooses layouts and mappings ------------------*- C++ -*-===//

#ifndef GRIDLOOM_MAPPING_MAPPER_H
#define GRIDLOOM_MAPPING_MAPPER_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// Gives each array of a function in normal form a layout, and each statement a
/// mapping, keeping those that it has. The function must name its machine. If
/// that has no memory yet it gets the default, or what a fallback to one
/// processor needs.
///
/// The mapper distributes and uniformizes a copy to see that it fits. With
/// `keepsTrial` the function becomes that copy, which saves doing so again.
LogicalResult chooseMapping(func::FuncOp function, bool reassociate,
                            bool keepsTrial);

} // namespace mlir::grid

#endif // GRIDLOOM_MAPPING_MAPPER_H

//===- Sequence.h - What runs in order around the tilings -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SPACE_SEQUENCE_H
#define GRIDLOOM_LIB_MAPPING_SPACE_SEQUENCE_H

#include "gridloom/Accelerator/Kernel.h"

namespace mlir::grid::tiling {

/// Splits the loops of `nest` among its statements, as far as its dependences
/// allow. A statement that has a mapping keeps the sequence of that.
FailureOr<std::vector<Task>> findTasks(NestOp nest);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_SPACE_SEQUENCE_H

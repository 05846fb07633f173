//===- Room.h - Memory for the smallest tiles of all statements -*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_ROOM_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_ROOM_H

#include "gridloom/Accelerator/Kernel.h"

namespace mlir::grid::tiling {

/// For each nest of a function. Those on the processors have none.
using NestTasks = std::vector<std::vector<Task>>;

/// The dataflow that `statement` asks for, if any.
std::optional<Dataflow> getDataflow(StmtOp statement);

/// The factors that the statement of `kernel` has been given, or else those of
/// its mapping. Nothing if they are left to the search.
FailureOr<std::optional<Tiling>> getGivenTiling(const Kernel &kernel,
                                                const Hierarchy &hierarchy);

/// Finds the tasks of `function`, and records its memory. Each kernel then has
/// a tiling that fits: the default memory grows as far as that takes. Any other
/// memory that is too small is refused, with a size that serves every kernel.
FailureOr<NestTasks> findTasksThatFit(func::FuncOp function);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_ROOM_H

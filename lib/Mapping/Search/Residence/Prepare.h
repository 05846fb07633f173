//===- Prepare.h - The nests that are to be tiled ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_RESIDENCE_PREPARE_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_RESIDENCE_PREPARE_H

#include "../Tilings/Room.h"

#include "gridloom/Mapping/Mapper.h"

namespace mlir::grid::tiling {

/// Folds, fuses and tiles in time the nests of `function` that use stores, as
/// far as `options` allow. Returns their tasks, each of which can be made to
/// fit.
FailureOr<NestTasks> prepareNests(func::FuncOp function,
                                  const SearchOptions &options);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_RESIDENCE_PREPARE_H

//===- Residence.h - Decides what stays on the chip -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_RESIDENCE_RESIDENCE_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_RESIDENCE_RESIDENCE_H

#include "../Tilings/Room.h"

#include "gridloom/Mapping/Mapper.h"

namespace mlir::grid::tiling {

/// These two change `function`, and then return true. Its `tasks` are stale.

/// Tiles in time each nest that carries dependences, where its arrays exceed
/// the store and that gains.
FailureOr<bool> chooseTimeTiles(func::FuncOp function, const NestTasks &tasks);

/// Fuses statements, and lets arrays reside in an inner store. Unless `isFree`,
/// it fuses only the groups that the user has named.
FailureOr<bool> chooseResidences(func::FuncOp function, const NestTasks &tasks,
                                 bool isFree);

/// Maps a function without stores. If it `isOptional`, a lack of memory is
/// reported at once, and not with the memory that would do.
using PlaceFunction =
    function_ref<FailureOr<Ranking>(func::FuncOp, bool isOptional)>;

/// Moves to the processors what must run there, and what fits and gains. The
/// ranking is empty unless that is the whole function.
FailureOr<Ranking> chooseSections(func::FuncOp function,
                                  const SearchOptions &options,
                                  PlaceFunction place);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_RESIDENCE_RESIDENCE_H

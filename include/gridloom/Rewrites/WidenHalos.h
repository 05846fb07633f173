//===- WidenHalos.h - Fewer exchanges for more work -------------*- C++ -*-===//

#ifndef GRIDLOOM_REWRITES_WIDENHALOS_H
#define GRIDLOOM_REWRITES_WIDENHALOS_H

#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

/// Rewrites a time loop around stencils so that processors exchange halos once
/// in `iterations` of it, and recompute what they would have received between.
/// `mappings` has an entry for each statement, of which only the place matters.
///
/// Afterwards every statement of the nest has a mapping, the nest has a note,
/// and the model is invalid. Returns false, and changes nothing, for a nest of
/// another kind or if the budget is spent.
bool widenHalos(const Model &model, ArrayRef<MappingAttr> mappings,
                int64_t iterations);

} // namespace mlir::grid

#endif // GRIDLOOM_REWRITES_WIDENHALOS_H

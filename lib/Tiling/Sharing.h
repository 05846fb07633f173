//===- Sharing.h - The words that tiles have in common ----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_TILING_SHARING_H
#define GRIDLOOM_LIB_TILING_SHARING_H

#include "gridloom/Tiling/ReusePlan.h"

namespace mlir::grid::tiling {

/// Sets the slide, the halos and the diagonal. Each dimension gets the one that
/// saves the most.
void findOverlaps(const ReusePlan &plan, Movement &movement);

/// Sets the chains, and the slices in which they and the diagonal carry a tile.
void findChains(const ReusePlan &plan, Movement &movement);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_TILING_SHARING_H

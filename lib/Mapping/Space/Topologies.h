//===- Topologies.h - The families of layouts worth trying ------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SPACE_TOPOLOGIES_H
#define GRIDLOOM_LIB_MAPPING_SPACE_TOPOLOGIES_H

#include "Topology.h"

namespace mlir::grid {

/// The topologies with one block to a processor. Whatever the user has pinned
/// leaves only its own curve, and its own cycles. Otherwise the curves are
/// those of the `trees` that nests must use, or else those of the primitives.
/// Z-order is worth its longer hops only if some nest `mayUseTrees`.
FailureOr<SmallVector<Topology>> listTopologies(func::FuncOp function,
                                                ArrayRef<Algorithm> trees,
                                                bool mayUseTrees);

/// The cyclic and block-cyclic relatives of `plain`, if they may even out the
/// work: where that `isUneven`, or where the program has `used` few indices of
/// the largest arguments. Also that of a layout that the user has pinned.
SmallVector<Topology> listCyclicTopologies(func::FuncOp function,
                                           const Topology &plain, int64_t used,
                                           bool isUneven);

/// "the snake", "Z-order" or "row-major order".
StringRef getName(Curve curve);

/// Such as "blocks" or "cyclic strips along the snake".
std::string getName(const Topology &topology);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SPACE_TOPOLOGIES_H

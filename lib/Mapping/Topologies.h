//===- Topologies.h - The families of layouts worth trying ------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_TOPOLOGIES_H
#define GRIDLOOM_LIB_MAPPING_TOPOLOGIES_H

#include "Subject.h"

namespace mlir::grid {

/// The largest of the source's arguments, which must span the grid.
SmallVector<Value> getLargestArguments(func::FuncOp function);

/// The topologies with one block to a processor. Whatever the user has pinned
/// leaves only its own curve, and its own cycles. Otherwise the curves are
/// those of the `trees` that nests must use, or else those of the primitives.
FailureOr<SmallVector<Topology>> listTopologies(func::FuncOp function,
                                                ArrayRef<Algorithm> trees);

/// The cyclic and block-cyclic relatives of `plain`, if they may even out the
/// work: where domains are no boxes, or only a corner of the arrays is used.
/// Also that of a layout that the user has pinned.
SmallVector<Topology> listCyclicTopologies(const Subject &subject,
                                           const Topology &plain);

/// "the snake", "Z-order" or "row-major order".
StringRef getName(Curve curve);

/// Such as "blocks" or "cyclic strips along the snake".
std::string getName(const Topology &topology);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_TOPOLOGIES_H

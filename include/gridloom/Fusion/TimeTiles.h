//===- TimeTiles.h - Many sweeps over one block of an array -----*- C++ -*-===//
//
// An instance belongs to the block of the word that it writes. For a
// factorisation that order is legal as it is. For a stencil the blocks are
// skewed, since each sweep needs neighbours from the previous one:
//
//   sweep 2   a a b b b b c c c c
//   sweep 1   a a a b b b b c c c
//   sweep 0   a a a a b b b b c c
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_FUSION_TIMETILES_H
#define GRIDLOOM_FUSION_TIMETILES_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid::fusion {

/// Replaces a nest whose loops carry dependences by one that steps through
/// blocks of the arrays that it writes. Each block is held in `store`, in at
/// most `room`, while the instances that write it run. Returns null if no such
/// order is legal.
NestOp tileInTime(NestOp nest, StringAttr store, Capacity room);

} // namespace mlir::grid::fusion

#endif // GRIDLOOM_FUSION_TIMETILES_H

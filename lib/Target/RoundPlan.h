//===- RoundPlan.h - Both ends of a round's messages ------------*- C++ -*-===//
//
// A message program has only sends. On real processors each needs a receive,
// and one from a store also needs the store's holder to act. Unless a send
// depends on data, both can work out their part by running the sender's slice
// for it.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_TARGET_ROUNDPLAN_H
#define GRIDLOOM_LIB_TARGET_ROUNDPLAN_H

#include "Slice.h"

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid::target {

/// The rectangle of processors that share a copy of `buffer`.
Geometry getServed(Value buffer, const Description &machine);

struct RoundPlan {
  RoundPlan(RoundOp round, const Description &machine);

  /// What a processor of the round runs.
  Slice own;
  /// Its sends from its own memory, and those from stores. Both are empty if
  /// some send depends on data, and `own` then has them all.
  Slice sends;
  Slice fetches;
  bool hasMessages = false;
  bool dependsOnData = false;
  /// No send of `sends` goes over more rows or columns.
  Point reach;
};

} // namespace mlir::grid::target

#endif // GRIDLOOM_LIB_TARGET_ROUNDPLAN_H

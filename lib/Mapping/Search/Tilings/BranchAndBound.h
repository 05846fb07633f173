//===- BranchAndBound.h - The best tiling, or a gap to it -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_BRANCHANDBOUND_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_BRANCHANDBOUND_H

#include "../../Model/TilingBound.h"
#include "TilingSearch.h"

namespace mlir::grid::tiling {

/// Settles one factor at a time, and always goes on from the partial choice
/// with the least bound. It drops only what cannot beat the best so far.
class BranchAndBound {
public:
  explicit BranchAndBound(TilingSearch &search);

  /// Runs until the `search` has spent `share` of its budget. Returns the least
  /// value of the objective that any tiling can have, which is that of the best
  /// if nothing is left open.
  double run(double share);

private:
  /// The choices that share the first `numSettled` of `genes` with `choice`.
  TilingRange getRange(const Choice &choice, size_t numSettled) const;
  /// Infinite if none of those fits.
  double bound(const Choice &choice, size_t numSettled) const;
  /// The least `figure` of the transfers into a level of stores, over all
  /// tiles.
  double findFloor(unsigned level, double Metrics::*figure) const;
  void offerOrders(Choice &choice, unsigned level);

  TilingSearch &search;
  const Space &space;
  TilingBound model;
  /// The loops, longest first, and their factors in the order of settling.
  SmallVector<unsigned> loops;
  SmallVector<unsigned> genes;
  /// By level of stores.
  SmallVector<Metrics, 4> floors;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_BRANCHANDBOUND_H

//===- GroupSearch.h - The tiles of one fused group -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_RESIDENCE_GROUPSEARCH_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_RESIDENCE_GROUPSEARCH_H

#include "../../Model/Roofline.h"

#include "gridloom/Accelerator/Kernel.h"
#include "gridloom/Fusion/Group.h"

namespace mlir::grid::tiling {

/// The kernel of a statement, and its problem as the roofline knows it.
struct PricedKernel {
  const Kernel *kernel;
  const Problem *problem;
};

struct GroupChoice {
  fusion::GroupTiling tiling;
  Metrics cost;
};

/// What a group finds in the store that keeps its windows.
struct GroupSetting {
  /// For each statement.
  SmallVector<PricedKernel> kernels;
  /// For each array.
  SmallVector<bool> isResident;
  /// What is free, and how much of that the smallest tiles of a statement take.
  Capacity room;
  int64_t reserve = 0;
};

class GroupSearch {
public:
  /// `weights` make a cost one number.
  GroupSearch(const fusion::Group &group, GroupSetting setting,
              Roofline &roofline, Metrics weights);

  /// What the group would cost with a store that held all of it.
  Metrics getIdeal();
  /// Nothing if no tiling fits. One tile is tried only if `mayBeWhole`.
  std::optional<GroupChoice> run(bool mayBeWhole);
  /// After that, the tiles that came closest to fitting.
  const std::optional<fusion::GroupTiles> &getSmallest() const {
    return smallest;
  }

private:
  using Tiling = fusion::GroupTiling;
  using Tiles = fusion::GroupTiles;

  std::optional<Metrics> price(const Tiling &tiling, const Tiles &tiles,
                               Capacity room);
  /// Adds the inputs that are worth keeping, and returns the score.
  std::optional<double> offer(Tiling tiling, const Tiles &tiles);
  std::optional<double> offerVariants(Tiling tiling);
  /// Tries sizes for one more cut, and returns the best that fits, or else 0.
  int64_t addCut(const Tiling &outer, unsigned loop);
  void explore(const Tiling &outer, ArrayRef<unsigned> loops);

  const fusion::Group &group;
  GroupSetting setting;
  Roofline &roofline;
  Metrics weights;
  bool hasSoftmax = group.findSoftmax().has_value();
  double ideal = 0;
  std::optional<GroupChoice> best;
  std::optional<Tiles> smallest;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_RESIDENCE_GROUPSEARCH_H

//===- Placements.h - The best placements of one nest -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_PLACEMENTS_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_PLACEMENTS_H

#include "../Model/Estimate.h"

#include "gridloom/Mapping/Strategy.h"

namespace mlir::grid {

/// The statement with the most work, among those that have anchors.
unsigned findLead(const NestProfile &profile,
                  ArrayRef<SmallVector<Anchor>> anchors);

struct FoundPlacement {
  /// What sets it apart from the others.
  std::string describe() const;

  Placement placement;
  PlaceName lead;
  /// Whether it differs from another only in that words start at their first
  /// users.
  bool startsEarly = false;
};

struct FoundPlacements {
  SmallVector<FoundPlacement, 0> placements;
  bool isCutShort = false;
};

/// For each place of the lead statement, the best placement of the rest. Which
/// of them is best depends on the layouts that other nests want, and on waiting
/// that the estimate cannot see.
llvm::Expected<FoundPlacements> findPlacements(const NestProfile &profile,
                                               const PlacementSpace &space,
                                               Goal goal,
                                               const SearchSettings &settings);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_PLACEMENTS_H

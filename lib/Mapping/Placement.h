//===- Placement.h - Where arrays live and statements run -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_PLACEMENT_H
#define GRIDLOOM_LIB_MAPPING_PLACEMENT_H

#include "Score.h"
#include "Subject.h"

namespace mlir::grid {

struct Placement {
  Topology topology;
  Layouts layouts;
  /// For each nest, where each of its statements runs.
  std::vector<SmallVector<AffineMap>> places;
  /// What sets it apart from the others of its topology.
  std::string name;
};

/// Picks a layout for each array, and runs each statement at the home of some
/// word, for the least cost if nothing had to wait. It does so once for each
/// word at which the statement with the most work can run.
SmallVector<Placement, 0> findPlacements(const Subject &subject,
                                         const Topology &topology, Goal goal);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_PLACEMENT_H

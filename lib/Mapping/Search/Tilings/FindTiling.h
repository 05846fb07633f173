//===- FindTiling.h - Finds a tiling for a problem --------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_FINDTILING_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_FINDTILING_H

#include "../../Model/Goal.h"

#include "gridloom/Mapping/Strategy.h"
#include "gridloom/Tiling/Estimate.h"

namespace mlir::grid::tiling {

struct SearchRequest {
  SearchSettings settings;
  Objective objective = Objective::EnergySteps;
  /// Scales the default budget.
  double effort = 1;
  /// One that the tiling must have.
  std::optional<Dataflow> dataflow;
};

/// A tiling that is legal, and fits.
struct Finding {
  Tiling tiling;
  /// What the objective minimises, by the estimate.
  double value;
  Metrics estimate;
};

struct SearchResult {
  /// Takes in what another search for the same `goal` has found.
  void merge(const SearchResult &other, Goal goal);

  /// The best, and then a few that put other loops on the grid or in time.
  SmallVector<Finding, 0> findings;
  /// How many tilings were estimated, and whether an exhaustive search left
  /// some out.
  int64_t spent = 0;
  bool isCutShort = false;
  /// The value that no tiling's estimate goes below, or 0 if that is unknown.
  double bound = 0;
  /// What the request's dataflow came to, such as `weight-stationary on W`.
  std::string dataflow;
};

/// The tiling with the smallest tiles. If it does not fit, none does.
struct LeastTiling {
  Tiling tiling;
  /// As in a `SearchResult`.
  std::string dataflow;
};

/// `dataflow` is as in a `SearchRequest`.
llvm::Expected<LeastTiling>
findLeastTiling(const Problem &problem, const Hierarchy &hierarchy,
                const std::optional<Dataflow> &dataflow);

/// Fails if no tiling fits.
llvm::Expected<SearchResult> findTiling(const Problem &problem,
                                        const Hierarchy &hierarchy,
                                        const SearchRequest &request);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_FINDTILING_H

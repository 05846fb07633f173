//===- Mapper.h - Chooses layouts and mappings ------------------*- C++ -*-===//

#ifndef GRIDLOOM_MAPPING_MAPPER_H
#define GRIDLOOM_MAPPING_MAPPER_H

#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Machine/Figures.h"
#include "gridloom/Mapping/NamedAlgorithms.h"
#include "gridloom/Mapping/Strategy.h"

namespace mlir::grid {

struct SearchOptions {
  bool reassociate = false;
  /// Searches for every objective, so that the front of trade-offs is known.
  bool pareto = false;
  /// Scales the work that the search may spend once some mapping fits.
  double effort = 1;
  /// If set, is called before each round of candidates is tried.
  function_ref<void()> onRound;
  /// These must have been applied to the function.
  SmallVector<NamedAlgorithm, 0> algorithms;
  SearchSettings steering;
  Keep keep = Keep::Anywhere;
  /// If set, is called once statements have been folded into others.
  function_ref<void()> onFolded;
};

/// One way to map the function that the search considered.
struct Contender {
  std::string name;
  /// From the cost analysis, without the memory. A contender that was only
  /// estimated has none.
  std::optional<Figures> figures;
  /// Why it lost; empty for the winner.
  std::string verdict;
  /// Whether it fits, and no other beats it on energy, depth and steps
  /// together.
  bool isOnFront = false;
  /// Of the winner: what the objective minimises, for the whole function. It is
  /// an estimate unless there are figures.
  double value = 0;
  /// Whether it would gain much if floating-point sums did not have to wait.
  bool isHeldBackBySums = false;
  /// If a second search has confirmed that, how many times less it has found.
  std::optional<double> reassociationGain;
};

/// The winner first, and then the others from the best down.
using Ranking = SmallVector<Contender, 0>;

/// Gives each array of a function in normal form a residence, and each
/// statement a mapping, keeping those that it has. The function must name its
/// machine. If that has no memory yet it gets the default, or where no mapping
/// fits that, what one needs.
FailureOr<Ranking> chooseMapping(func::FuncOp function,
                                 const SearchOptions &options);

/// The same for the nests that take their arrays from stores. A statement that
/// names a dataflow gets a tiling of that kind. The ranking is that of the
/// heaviest statement.
FailureOr<Ranking> chooseTilings(func::FuncOp function,
                                 const SearchOptions &options);

/// As in "with --reassociate, steps would be about 12 times less".
std::string describeGain(Objective objective, double gain);

} // namespace mlir::grid

#endif // GRIDLOOM_MAPPING_MAPPER_H

//===- TilingChooser.h - Gives each statement a tiling ----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_TILINGCHOOSER_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_TILINGCHOOSER_H

#include "../Residence/Prepare.h"
#include "FindTiling.h"

#include "gridloom/Accelerator/Rooms.h"
#include "gridloom/Mapping/Mapper.h"

namespace mlir::grid::tiling {

/// Statements that pose the same problem, and share one search.
struct DistinctKernel {
  SmallVector<const Kernel *> members;
  std::optional<Dataflow> dataflow;
  SearchResult result;
};

struct Finalist {
  Finding finding;
  /// Of the heaviest statement's nest alone.
  std::optional<Figures> figures;
  /// Another objective, for which it is the best.
  std::optional<Objective> wins;
  /// Whether shared tiles go by trees, where the nest names no route.
  bool addsTrees = false;

  Metrics getCost() const {
    return figures ? Metrics::get(*figures) : finding.estimate;
  }
};
using Finalists = SmallVector<Finalist, 0>;

/// Searches a tiling for each statement by its estimate. `Finalists.cpp` then
/// decides that of the heaviest by exact figures.
class TilingChooser {
public:
  TilingChooser(func::FuncOp function, const SearchOptions &options,
                const NestTasks &tasks);

  FailureOr<Ranking> run();

private:
  static NestOp getNest(const Kernel *kernel) {
    return kernel->op->getParentOfType<NestOp>();
  }
  Hierarchy getRooms(const Kernel &kernel) const {
    return rooms.getAt(getNest(&kernel));
  }
  LogicalResult sortKernels();
  /// Of the budget for the heaviest.
  double getShare(const DistinctKernel &kernel) const;
  FailureOr<SearchResult> searchOnce(const DistinctKernel &kernel,
                                     Objective objective,
                                     uint64_t restart) const;
  FailureOr<std::vector<SearchResult>> search(ArrayRef<DistinctKernel> all,
                                              Objective objective) const;
  void setTiling(ArrayRef<const Kernel *> members, const Tiling &tiling) const;
  void apply(const DistinctKernel &kernel, const Finalist &finalist) const;
  bool fitsWithTrees(const DistinctKernel &kernel) const;
  LogicalResult addTrees(const DistinctKernel &kernel, Finalists &finalists);
  FailureOr<std::optional<Figures>> analyze(func::FuncOp mapped,
                                            int64_t &visits) const;
  FailureOr<Finalists> holdFinal(const DistinctKernel &kernel,
                                 ArrayRef<Finding> findings, Goal aim);
  LogicalResult addRivals(const DistinctKernel &kernel, Finalists &finalists);
  FailureOr<Ranking> rank(const DistinctKernel &kernel);
  LogicalResult addFront(const DistinctKernel &kernel,
                         ArrayRef<Finalist> finalists, Ranking &ranking);
  bool hasRivals() const {
    return options.pareto || goal.objective != Objective::EnergySteps;
  }
  void assess(Contender &winner) const;
  LogicalResult annotate(NestOp nest, ArrayRef<Task> own) const;

  func::FuncOp function;
  const SearchOptions &options;
  const NestTasks &tasks;
  Rooms rooms;
  const Hierarchy &hierarchy = rooms.whole;
  Goal goal;
  SmallVector<const Kernel *> kernels;
  /// The kernel with the most instances.
  const Kernel *heaviest = nullptr;
  /// Those that the user has not tiled.
  std::vector<DistinctKernel> distinct;
  DenseMap<const Kernel *, size_t> numbers;
  /// The nests whose route is the search's to choose.
  DenseSet<NestOp> unrouted;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_TILINGCHOOSER_H

//===- Search.h - State that the phases of the search share -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_SEARCH_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_SEARCH_H

#include "Cells.h"
#include "CopyInserter.h"
#include "Scheduler.h"

namespace mlir::grid::core {

/// A sequence of instances, and the tiling that it was derived from.
struct Candidate {
  Order order;
  std::vector<Id> sequence;
  RentFactors rentFactors;
  double energy = 0;
};

class SearchContext {
public:
  /// How a candidate's energy is found. `Exact` assigns the cells, which is
  /// slow if there are many.
  enum class Fidelity : uint8_t { Estimate, Exact };

  SearchContext(const Graph &graph, uint64_t seed)
      : graph(graph), random(seed), scheduler(graph) {
    for (auto [index, group] : llvm::enumerate(graph.groups))
      if (!group.isFixed && !group.steps.empty())
        freeGroups.push_back(index);
  }

  const Program &getProgram(const Candidate &candidate) {
    return copyInserter.run(scheduler.run(candidate.sequence),
                            candidate.rentFactors);
  }
  /// Sets the energy of `candidate`.
  void measure(Candidate &candidate, Fidelity fidelity) {
    ++numEvaluated;
    std::vector<Lifetime> lifetimes = getLifetimes(getProgram(candidate));
    candidate.energy =
        fidelity == Fidelity::Estimate
            ? estimateEnergy(lifetimes)
            : static_cast<double>(getEnergy(lifetimes, assignCells(lifetimes)));
  }
  /// Picks a group to change, favouring large ones. `freeGroups` must not be
  /// empty.
  size_t drawGroup() {
    return std::ranges::max(
        freeGroups[random.below(freeGroups.size())],
        freeGroups[random.below(freeGroups.size())], {},
        [&](size_t index) { return graph.groups[index].steps.size(); });
  }
  float drawRentFactor() {
    constexpr std::array kFactors = {0.25F, 0.5F, 0.7F, 1.0F, 1.4F, 2.0F};
    return kFactors[random.below(kFactors.size())];
  }

  const Graph &graph;
  Random random;
  int64_t numEvaluated = 0;
  /// The groups whose order may change.
  std::vector<size_t> freeGroups;

private:
  Scheduler scheduler;
  CopyInserter copyInserter;
};

/// The best tilings found in about `budget` evaluations, best first. The later
/// rounds evaluate at `fidelity`.
std::vector<Candidate> searchTilings(SearchContext &search, int64_t budget,
                                     SearchContext::Fidelity fidelity);

/// Anneals the sequence itself, so the result may match no tiling.
void refine(SearchContext &search, Candidate &best, int64_t budget);

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_SEARCH_H

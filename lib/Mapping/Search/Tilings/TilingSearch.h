//===- TilingSearch.h - The search for a tiling -----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_TILINGSEARCH_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_TILINGSEARCH_H

#include "../../Model/Goal.h"
#include "../../Space/Tilings.h"
#include "../Search.h"
#include "FindTiling.h"

#include <map>
#include <unordered_map>

namespace mlir::grid::tiling {

using Scored = Search<Choice>::Scored;

class TilingSearch final : public Search<Choice> {
public:
  TilingSearch(const Space &space, Goal goal, const SearchSettings &settings,
               int64_t usualBudget)
      : Search(settings, usualBudget), space(space), goal(goal) {
    for (unsigned gene : freeGenes)
      genesBySlot[space.getSlot(gene)].push_back(gene);
  }

  /// Normalizes the choice first.
  Scored offer(Choice choice) override;
  /// Offers `choice`, and puts it in the place of `best` if it is better.
  bool improve(Scored &best, Choice choice);
  /// Halves factors, drawn at random, until `choice` fits.
  Scored shrinkToFit(Choice choice);
  /// Tries each useful order at each level.
  bool reorder(Scored &best);

  /// The objective's least value so far.
  double getBestValue() const { return bestValue; }
  /// What no tiling can go below, or 0 if the strategy gives no bound.
  double getBound() const { return bound; }
  int64_t countEstimates() const { return numEstimates; }
  SmallVector<Finding, 0> getFindings(size_t count) const;

  const Space &space;
  const Goal goal;

private:
  Scored sample() override;
  Choice mutate(Choice choice) override;
  Choice cross(Choice child, const Choice &other) override;
  void searchPruned() override;
  void enumerate() override;
  llvm::Error solveIntegerProgram() override;
  double estimate(const Tiling &tiling);
  /// Lowers factors at random until each slot fits, and `kept` last.
  void repair(Choice &choice, std::optional<unsigned> kept = {});
  void resize(Choice &choice, unsigned gene);
  void rearrange(Choice &choice);
  void exchange(Choice &choice);

  SmallVector<unsigned> freeGenes = space.getFreeGenes();
  std::vector<SmallVector<unsigned>> genesBySlot{space.numSlots};
  SmallVector<Order, 0> orders = space.getUsefulOrders();
  /// By a hash of the tiling.
  std::unordered_map<uint64_t, double> scores;
  /// By the sets of loops in time, on the rows and on the columns.
  std::map<std::array<uint64_t, 3>, std::pair<Metrics, Tiling>> winners;
  double bestValue = kUnfit;
  double bound = 0;
  int64_t numEstimates = 0;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_TILINGS_TILINGSEARCH_H

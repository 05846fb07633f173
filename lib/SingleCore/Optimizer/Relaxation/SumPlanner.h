//===- SumPlanner.h - The cheapest shape of a sum ---------------*- C++ -*-===//
//
// The partial sums form a stack. Each new term is pushed, and the top two may
// then be added any number of times. Writes are free, so the cost of making a
// partial sum does not depend on where it goes, and dynamic programming over
// runs of terms finds the shape and the cells together.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_SUMPLANNER_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_SUMPLANNER_H

#include "Prices.h"

namespace mlir::grid::core {

class SumPlanner {
public:
  explicit SumPlanner(const Prices &prices) : prices(prices) {}

  void run(Tree &sum);

private:
  /// What a range pays that starts or ends as this term arrives.
  struct Term {
    /// The rents up to the phases at which a range can start.
    LevelCosts computed;
    LevelCosts adding;
    LevelCosts added;
    /// The rents up to the first add and up to the later ones, with a read.
    LevelCosts firstAdd;
    LevelCosts laterAdd;
  };
  /// The sum of a run of terms, before a cell is chosen for it.
  struct Partial {
    /// The cost if the last term takes part in a single add, and in several.
    Cost single = 0;
    Cost several = kProhibitive;
    /// With several, the last term of the last add's first operand.
    uint32_t split = 0;
    /// Whether several are the cheaper if another add follows at once.
    bool chains = false;

    Cost getBest() const { return std::min(single, several); }
  };
  /// The operands of the first add that follows a term.
  struct Pair {
    Cost cost;
    std::array<uint32_t, 2> levels;
  };

  const LevelCosts &getStart(uint32_t first, uint32_t last) const {
    return first == last ? terms[last].computed : terms[last].added;
  }
  Pair choosePair(const LevelCosts &start, uint32_t term) const;
  LevelCosts getWaiting(uint32_t term) const;
  void solve(uint32_t last);
  uint32_t traceOperand(uint32_t first, uint32_t last, Point end,
                        uint32_t level);
  uint32_t trace(uint32_t first, uint32_t last, bool hasSeveral);

  const Prices &prices;
  Tree *tree = nullptr;
  std::vector<Term> terms;
  std::array<std::array<Partial, Forest::kMaxTerms>, Forest::kMaxTerms>
      partials;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_SUMPLANNER_H

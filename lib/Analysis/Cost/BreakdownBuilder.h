//===- BreakdownBuilder.h - Costs by op -------------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_BREAKDOWNBUILDER_H
#define GRIDLOOM_LIB_ANALYSIS_COST_BREAKDOWNBUILDER_H

#include "Ledger.h"
#include "gridloom/Analysis/Breakdown.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid::cost {

/// Sees the same messages as a ledger, and splits its totals by cause, which is
/// the index of an op of the breakdown. No share exceeds its total, so none
/// overflows unless the ledger does.
class BreakdownBuilder {
public:
  /// What has happened since the innermost window was opened.
  struct Period {
    /// By cause. The energy is in quanta.
    std::vector<int64_t> energy;
    std::vector<int64_t> words;
    std::vector<int64_t> wordsByHops;
    Chains chains;
  };

  BreakdownBuilder(func::FuncOp function, const Pricing &pricing);

  unsigned getCause(Operation *send) const { return causes.lookup(send); }

  void post(Point processor, const Tally &tally);
  void post(const Product &sends, unsigned cause);
  /// For the ledger to extend.
  ChainsInRound getChains() {
    return {periods.back().chains, spareChains, numExactRuns};
  }

  /// Starts a window: a series of rounds whose effect may be repeated. Windows
  /// nest.
  void openWindow();
  /// Ends the innermost window, whose rounds run `repeats` more times.
  void closeWindow(int64_t repeats);
  const Period &getWindow() const { return periods.back(); }
  /// Adds `window` again, with each cause in `recorded` replaced by the
  /// corresponding one in `own`.
  void replay(const Period &window, ArrayRef<unsigned> recorded,
              ArrayRef<unsigned> own);

  Breakdown getBreakdown(const Ledger &ledger) const;

private:
  void addWords(unsigned cause, int64_t words, int64_t hops, int64_t price);
  void post(Point issuer, Tally::Key key, int64_t words);
  Chains concatenate(const Chains &first, const Chains &second) const;

  const Pricing &pricing;
  Geometry grid;
  unsigned numExactRuns;
  DenseMap<Operation *, unsigned> causes;
  /// By cause, without figures.
  SmallVector<Breakdown::Op, 0> ops;
  /// The whole program, and then each open window.
  SmallVector<Period, 2> periods;
  Chains spareChains;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_BREAKDOWNBUILDER_H

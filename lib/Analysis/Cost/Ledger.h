//===- Ledger.h - The clocks of all processors and stores -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_LEDGER_H
#define GRIDLOOM_LIB_ANALYSIS_COST_LEDGER_H

#include "Chain.h"
#include "Product.h"
#include "StepClocks.h"
#include "Tally.h"

#include <vector>

namespace mlir::grid::cost {

/// Applies the rules of docs/cost-model.md to one round after another.
class Ledger {
public:
  struct Clocks {
    int64_t depth = 0;
    int64_t wire = 0;

    bool operator==(const Clocks &) const = default;
    Clocks operator-(const Clocks &other) const {
      return {depth - other.depth, wire - other.wire};
    }
  };

  /// How far some rounds advanced the clocks of each node.
  struct Advance {
    std::vector<Clocks> advances;
    StepClocks::Advances steps;
    /// Whether a message has since gone from a node whose clocks advance faster
    /// to one whose clocks advance more slowly.
    bool isOvertaken = false;
  };

  explicit Ledger(const Pricing &pricing)
      : pricing(&pricing), stepClocks(pricing), accounts(pricing.getNumNodes()),
        flowWords(pricing.getFlows().size()) {}

  /// Records all that a processor does in the current round.
  void post(Point processor, const Tally &tally);
  /// Records what one instruction does on many processors in the current round.
  void post(const Product &product, unsigned cause);
  void endRound(std::optional<ChainsInRound> chains);

  Advance getAdvanceSince(const Ledger &earlier) const;
  /// Checks each later message against `advance`, and sets its `isOvertaken`.
  /// Calls nest.
  void watch(Advance &advance) { watched.push_back(&advance); }
  void stopWatching() { watched.pop_back(); }
  /// Whether the rounds since `earlier`, if they ran again, would advance each
  /// clock by as much again. `before` may be null, or else is the advance of
  /// the previous run of the same rounds, which was passed to `watch`.
  bool isSteadySince(const Ledger &earlier, const Advance *before) const;
  /// Runs the steady rounds since `earlier` again, `times` times.
  void repeatSince(const Ledger &earlier, int64_t times);

  /// Whether the rounds from `start` to `end` would now advance each clock as
  /// they did then.
  bool isShiftOf(const Ledger &start, const Ledger &end) const;
  /// Repeats the effect of the rounds from `start` to `end`, with each flow in
  /// `recorded` replaced by the corresponding one in `flows`.
  void replay(const Ledger &start, const Ledger &end,
              ArrayRef<unsigned> recorded, ArrayRef<unsigned> flows);

  /// Whether a figure has passed 64 bits.
  bool hasOverflowed() const {
    return overflowed || stepClocks.hasOverflowed();
  }
  Figures getFigures() const;
  /// The figures of a layer that began at `earlier`.
  Figures getFiguresSince(const Ledger &earlier) const;
  int64_t getDepth(int64_t node) const { return accounts[node].clocks.depth; }

private:
  struct Account {
    Clocks clocks;
    /// The last round in which the node sent or received. The next three
    /// members are of that round.
    int64_t lastExchange = -1;
    /// The clocks at the start of the round, which its messages carry.
    Clocks before;
    bool sends = false;
    /// The sender and the cause of the message that set the depth. The least
    /// wins a tie.
    uint64_t deepest = 0;
    int64_t work = 0;
    int64_t workSteps = 0;
  };
  /// The figures without the traffic.
  Figures getTotals() const;
  int64_t add(int64_t a, int64_t b, int64_t times = 1);
  void addWork(int64_t node, int64_t amount, int64_t steps);
  void countWords(unsigned flow, int64_t amount, int64_t price);
  void addMessages(const MessageBatch &batch, ArrayRef<int64_t> sizes);
  void postWords(Point issuer, Tally::Key key, int64_t amount);
  void postMessages(const Product &product, unsigned flow, unsigned cause);
  template <typename Extend>
  void deliver(const MessageBatch &batch, Extend extend);
  void addProgress(const Ledger &start, const Ledger &end, int64_t times);
  static bool overtakes(const MessageBatch &batch, const Advance &advance);

  const Pricing *pricing;
  StepClocks stepClocks;
  std::vector<Account> accounts;
  std::vector<MessageBatch> messages;
  std::vector<int64_t> flowWords;
  SmallVector<Advance *> watched;
  int64_t round = 0;
  /// In quanta.
  int64_t energy = 0;
  /// The total size of all messages. No load on a port or a link is greater, so
  /// none overflows unless this does.
  int64_t widths = 0;
  int64_t words = 0;
  int64_t work = 0;
  bool overflowed = false;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_LEDGER_H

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
  /// Some kinds of clocks. No rule sets one kind from another, so each can be
  /// extrapolated on its own. All sums and chains go with the depth.
  struct Kinds {
    bool operator==(const Kinds &) const = default;

    bool depth = false;
    bool wire = false;
    bool steps = false;
  };

  /// How far some rounds advanced the clocks that the ledger follows.
  struct Advance {
    std::vector<int64_t> depth;
    std::vector<int64_t> wire;
    StepClocks::Advances steps;
    /// Whether a message has since gone from a node whose clock advances faster
    /// to one whose clock advances more slowly.
    Kinds overtaken;
  };

  explicit Ledger(const Pricing &pricing);

  /// Rounds leave the other kinds as they are. At first it follows all.
  Kinds getFollowed() const { return followed; }
  void follow(Kinds kinds) { followed = kinds; }

  /// Records all that a processor does in the current round.
  void post(Point processor, const Tally &tally);
  /// Records what one instruction does on many processors in the current round.
  void post(const Product &product, unsigned cause);
  void endRound(std::optional<ChainsInRound> chains);

  Advance getAdvanceSince(const Ledger &earlier) const;
  /// Checks each later message against `advance`, and sets its `overtaken`.
  /// Calls nest.
  void watch(Advance &advance) { watched.push_back(&advance); }
  void stopWatching() { watched.pop_back(); }
  /// The kinds whose clocks might not advance by as much again, if the rounds
  /// since `earlier` ran again. `before` may be null, or else is the advance of
  /// the previous run of the same rounds, which was passed to `watch`.
  Kinds findUnsteadySince(const Ledger &earlier, const Advance *before) const;
  /// Runs the rounds since `earlier` again, `times` times, for all but the
  /// `unsteady` kinds, which must not include the depth.
  void repeatSince(const Ledger &earlier, int64_t times, Kinds unsteady);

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
  int64_t getDepth(int64_t node) const { return depths[node]; }

private:
  struct Account {
    int64_t work = 0;
    int64_t workSteps = 0;
  };
  /// What the depth of a node needs in a round in which it sends or receives.
  struct Exchange {
    /// The depth at the start of the round, which its messages carry.
    int64_t before = 0;
    /// The sender and the cause of the message that set the depth. The least
    /// wins a tie.
    uint64_t deepest = 0;
    int64_t lastSend = -1;
  };
  /// Of use only during a round, and so shared by all copies of the ledger.
  struct Scratch {
    std::vector<MessageBatch> messages;
    /// By node.
    std::vector<Exchange> exchanges;
    std::vector<int64_t> wiresBefore;
  };

  /// The figures without the traffic.
  Figures getTotals() const;
  int64_t add(int64_t a, int64_t b, int64_t times = 1);
  void addWork(int64_t node, int64_t amount, int64_t steps);
  void countWork(int64_t amount);
  void countWords(unsigned flow, int64_t amount, int64_t price);
  void addMessages(const MessageBatch &batch, ArrayRef<int64_t> sizes);
  void postWords(Point issuer, Tally::Key key, int64_t amount);
  void postMessages(const Product &product, unsigned flow, unsigned cause);
  template <typename Extend>
  void extendDepths(const MessageBatch &batch, Extend extend);
  void extendDepths(const MessageBatch &batch, ChainsInRound chains);
  void extendWires(const MessageBatch &batch);
  void noteOvertaking(Advance &advance) const;
  using NodeClocks = std::vector<int64_t> Ledger::*;
  bool isShiftOf(NodeClocks clocks, const Ledger &start,
                 const Ledger &end) const;
  void addProgress(const Ledger &start, const Ledger &end, int64_t times,
                   Kinds omitted);

  const Pricing *pricing;
  Kinds followed{true, true, true};
  StepClocks stepClocks;
  /// By node.
  std::vector<int64_t> depths;
  std::vector<int64_t> wires;
  /// The last round in which the node sent or received.
  std::vector<int64_t> lastExchanges;
  std::vector<Account> accounts;
  std::shared_ptr<Scratch> scratch;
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

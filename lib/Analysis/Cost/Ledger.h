//===- Ledger.h - The clocks of all processors and stores -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_LEDGER_H
#define GRIDLOOM_LIB_ANALYSIS_COST_LEDGER_H

#include "Chain.h"
#include "Product.h"
#include "Tally.h"
#include "Timetable.h"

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
  struct Pace {
    std::vector<Clocks> advances;
    Timetable::Advances steps;
    /// Whether a message has since passed a clock to a node with a slower one.
    bool isOvertaken = false;
  };

  explicit Ledger(const Tariff &tariff)
      : tariff(&tariff), timetable(tariff), accounts(tariff.getNumNodes()),
        flowWords(tariff.getFlows().size()) {}

  /// Records all that a processor does in the current round.
  void post(Point processor, const Tally &tally);
  /// Records what one instruction does there on many.
  void post(const Product &product, unsigned cause);
  void endRound(std::optional<ChainsInRound> chains);

  Pace getPaceSince(const Ledger &earlier) const;
  /// Holds the messages from now on against `pace`. Watches nest.
  void watch(Pace &pace) { watched.push_back(&pace); }
  void stopWatching() { watched.pop_back(); }
  /// Whether the rounds since `earlier`, if they ran again, would advance each
  /// clock by as much again. `before` may be null, or else is the pace of the
  /// same rounds just before them, which they were watched against.
  bool isSteadySince(const Ledger &earlier, const Pace *before) const;
  /// Runs the steady rounds since `earlier` again, `times` times.
  void repeatSince(const Ledger &earlier, int64_t times);

  /// Whether the rounds from `start` to `end` would now advance each clock as
  /// they did then.
  bool isInStepWith(const Ledger &start, const Ledger &end) const;
  /// Runs such rounds, with each of `flows` in place of that of `theirs`.
  void imitate(const Ledger &start, const Ledger &end,
               ArrayRef<unsigned> theirs, ArrayRef<unsigned> flows);

  /// Whether a figure has passed 64 bits.
  bool hasOverflowed() const { return overflowed || timetable.hasOverflowed(); }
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
    /// The clocks that its messages read.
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
  void addMessages(const Messages &run, ArrayRef<int64_t> sizes);
  void postWords(Point poster, Tally::Key key, int64_t amount);
  void postMessages(const Product &product, unsigned flow, unsigned cause);
  template <typename Extend>
  void deliver(const Messages &run, Extend extend);
  void addProgress(const Ledger &start, const Ledger &end, int64_t times);
  static bool overtakes(const Messages &run, const Pace &pace);

  const Tariff *tariff;
  Timetable timetable;
  std::vector<Account> accounts;
  std::vector<Messages> messages;
  std::vector<int64_t> flowWords;
  SmallVector<Pace *> watched;
  int64_t round = 0;
  /// In quanta.
  int64_t energy = 0;
  /// Of all messages. No load is greater, so none overflows unless this does.
  int64_t widths = 0;
  int64_t words = 0;
  int64_t work = 0;
  bool overflowed = false;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_LEDGER_H

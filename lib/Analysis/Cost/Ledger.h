//===- Ledger.h - The clocks of all processors ------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_LEDGER_H
#define GRIDLOOM_LIB_ANALYSIS_COST_LEDGER_H

#include "Tally.h"
#include "gridloom/Machine/Figures.h"
#include "gridloom/Machine/Geometry.h"

#include <vector>

namespace mlir::grid::cost {

/// The processor that has a row-major number.
inline Point getPoint(Geometry grid, int64_t index) {
  return {index / grid.cols, index % grid.cols};
}

/// Applies the rules of docs/cost-model.md to one round after another.
class Ledger {
public:
  explicit Ledger(Geometry grid) : grid(grid), accounts(grid.size()) {}

  /// Records all that a processor does in the current round.
  void post(Point processor, const Tally &tally);
  void endRound();

  /// Whether the rounds since `earlier`, if they ran again, would advance each
  /// clock by as much again.
  bool isSteadySince(const Ledger &earlier) const;
  /// Runs the steady rounds since `earlier` again, `times` times.
  void repeatSince(const Ledger &earlier, int64_t times);

  /// Whether a figure has passed 64 bits.
  bool hasOverflowed() const { return overflowed; }
  Figures getFigures() const;
  int64_t getDepth(int64_t processor) const {
    return accounts[processor].clocks.depth;
  }

private:
  struct Clocks {
    int64_t depth = 0;
    int64_t wire = 0;
    int64_t time = 0;

    bool operator==(const Clocks &) const = default;
    Clocks operator-(const Clocks &other) const {
      return {depth - other.depth, wire - other.wire, time - other.time};
    }
  };

  struct Account {
    Clocks clocks;
    int64_t work = 0;
    /// In the current round.
    int64_t received = 0;
    /// The last round in which the processor sent or received.
    int64_t lastExchange = -1;
  };

  struct Message {
    int64_t source;
    int64_t target;
    /// The words of all messages from the source.
    int64_t sent;
    /// When it is posted, the sender's depth and wire-depth with this message.
    /// When the round ends, also the time at which it is through.
    Clocks arrival;
  };

  int64_t add(int64_t a, int64_t b, int64_t times = 1);

  Geometry grid;
  std::vector<Account> accounts;
  std::vector<Message> messages;
  int64_t round = 0;
  int64_t energy = 0;
  int64_t words = 0;
  int64_t work = 0;
  bool overflowed = false;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_LEDGER_H

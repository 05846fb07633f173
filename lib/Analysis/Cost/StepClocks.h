//===- StepClocks.h - The steps of nodes and links --------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_STEPCLOCKS_H
#define GRIDLOOM_LIB_ANALYSIS_COST_STEPCLOCKS_H

#include "Pricing.h"

#include <memory>

namespace mlir::grid::cost {

/// `count` messages of one flow whose paths are translates of one another. Each
/// starts `stride` nodes after the last, along a row or a column.
struct MessageBatch {
  unsigned flow;
  unsigned cause;
  int32_t count;
  int32_t stride;
  /// The path of the first message.
  Path path;
};

/// The clocks whose maximum is the figure `steps`. A node has one for its work
/// and one for its staging buffers. Each link with limited bandwidth has one.
class StepClocks {
public:
  using Advances = std::vector<int64_t>;

  explicit StepClocks(const Pricing &pricing);

  void addSteps(int64_t node, int64_t steps) {
    overflowed |= llvm::AddOverflow(clocks[node], steps, clocks[node]) != 0;
  }
  /// The node has copied between a staging buffer and a plain one.
  void joinClocks(int64_t node) { joins.push_back(node); }
  /// `widths` has the size of each of the messages.
  void addLoads(const MessageBatch &batch, ArrayRef<int64_t> widths);
  /// Takes all messages whose loads have been added.
  void endRound(ArrayRef<MessageBatch> messages);

  Advances getAdvancesSince(const StepClocks &earlier) const;
  /// Whether the current round synchronises clocks whose `advances` differ.
  bool syncsUnequalAdvances(ArrayRef<MessageBatch> messages,
                            const Advances &advances) const;
  /// Whether all clocks that the rounds from `start` to `end` synchronised are
  /// now ahead of `start` by one amount.
  bool isShiftOf(const StepClocks &start, const StepClocks &end) const;
  void addProgress(const StepClocks &start, const StepClocks &end,
                   int64_t times);

  bool hasOverflowed() const { return overflowed; }
  int64_t getSteps() const;

private:
  /// The bandwidths of one network.
  struct NetworkRates {
    Rate port;
    Rate link;
    /// The index of its first link's clock. Unlimited links have no clocks.
    std::optional<int64_t> firstLink;
  };

  /// Shared by all copies of the clocks. Loads are 0 between rounds.
  struct Shared {
    SmallVector<NetworkRates, 2> networkRates;
    SmallVector<Rate> storeRates;
    /// By network, and then by node. A store has one for all networks.
    std::vector<int64_t> sent;
    std::vector<int64_t> received;
    /// By link, counted from the first of all.
    std::vector<int64_t> crossing;
    /// For each message of the round, when its sender is done.
    std::vector<int64_t> finishes;
  };

  /// Where the first message of a batch has its clocks and its loads.
  struct Ends {
    int64_t sourceClock;
    int64_t targetClock;
    int64_t *sent;
    int64_t *received;
  };

  Ends getEnds(const MessageBatch &batch) const;
  /// Calls `visit` with each message's index in the batch, the clock of each
  /// link that it crosses, and the steps in which it gets there.
  template <typename Visit>
  void forEachLink(const MessageBatch &batch, Visit visit) const;
  int64_t getDelay(const MessageBatch &batch) const;
  void schedule(const MessageBatch &batch, int64_t *starts,
                int64_t *busy) const;
  void commit(const MessageBatch &batch, const int64_t *finishes);

  const Pricing *pricing;
  std::shared_ptr<Shared> shared;
  /// The nodes' own, then those for staging if it is used, and then the links'.
  std::vector<int64_t> clocks;
  /// For each clock of a node, the last round that synchronised it with
  /// another.
  std::vector<int64_t> lastSyncs;
  std::vector<int64_t> joins;
  int64_t round = 0;
  bool overflowed = false;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_STEPCLOCKS_H

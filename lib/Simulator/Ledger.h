//===- Ledger.h - The clocks of the cost model ------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_LEDGER_H
#define GRIDLOOM_LIB_SIMULATOR_LEDGER_H

#include "Outbox.h"
#include "gridloom/Simulator/Observer.h"

#include <vector>

namespace mlir::grid {

/// Those of `observers` that ask for `detail`, or for more.
SmallVector<Observer *> selectObservers(ArrayRef<Observer *> observers,
                                        Observer::Detail detail);

/// Counts the work and the messages of a run, and tells its observers of them.
class Ledger {
public:
  Ledger(const Description &machine, const Booking &booking,
         ArrayRef<Observer *> observers);

  /// Whether loads and stores change any figure.
  bool countsAccesses() const {
    return machine.prices.local > 0 || !machine.stores.empty();
  }

  /// Whether it can take several messages in one batch.
  bool takesRuns() const {
    return machine.tiers.empty() && machine.stores.empty() &&
           messageObservers.empty();
  }

  void addTraffic(const Buffer &buffer, bool areStores, int64_t count);
  /// Moves the clocks by the work and the batches of a round, which also had
  /// that many loads and stores.
  void addRound(ArrayRef<Outbox> outboxes, int64_t accesses);
  /// Fails if an observer stops the run.
  LogicalResult endRound();

  /// The figures of the rounds that have ended, but for the peak memory.
  const Figures &getFigures() const { return figures; }

private:
  /// A clock of each node: the processors, and then the stores. Messages read
  /// `now` and raise `next`, which replaces it when the round ends.
  struct Clock {
    explicit Clock(size_t nodes) : now(nodes), next(nodes) {}
    void commit(int64_t first, int64_t count);

    std::vector<int64_t> now;
    std::vector<int64_t> next;
  };
  /// From `count` consecutive nodes to as many.
  struct Messages {
    int32_t source;
    int32_t dest;
    int32_t count;
    int32_t hops;
    int64_t latency;
  };

  void addWork(Work work);
  void addMessages(const MessageBatch &batch);
  int32_t getNode(const Buffer &buffer, int32_t processor) const;
  int64_t passStores(const Channel &channel, int64_t words);
  int64_t passTiers(Point source, Point dest, int64_t &latency) const;
  /// Tells the observers of a send. Returns whether it is the first between
  /// its ends in this round.
  bool announceSend(const Observer::Message &message, int64_t price);
  void announceMessages();
  int64_t getFinish(int64_t source, int64_t dest, int64_t latency) const;
  template <typename Length>
  int64_t extendChains(Clock &clock, Length getLength);
  void advanceTime();

  const Description &machine;
  const Booking &booking;
  SmallVector<Observer *> roundObservers;
  SmallVector<Observer *> messageObservers;
  Clock depth;
  Clock wireDepth;
  Clock time;
  /// These are by node, too. The last two are the words of this round.
  std::vector<int64_t> ops;
  std::vector<int64_t> computeSteps;
  std::vector<int64_t> sent;
  std::vector<int64_t> received;
  std::vector<Messages> messages;
  /// For the observers, the same messages, and the latest of them to each node.
  std::vector<Observer::Message> announced;
  std::vector<size_t> latest;
  Figures figures;
  int64_t round = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_LEDGER_H

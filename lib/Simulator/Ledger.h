//===- Ledger.h - The sums of the cost model --------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_LEDGER_H
#define GRIDLOOM_LIB_SIMULATOR_LEDGER_H

#include "Outbox.h"
#include "Timing.h"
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

  /// What is the same for all messages of a send.
  struct Ends {
    SendOp op;
    Site source;
    Site dest;
    int64_t valueBytes;
    /// If unset, the network with the fewest hops.
    std::optional<unsigned> network;
  };

  /// Loads or stores of one entry of the traffic, and their energy in quanta.
  struct Accesses {
    size_t entry;
    bool areStores;
    int64_t count;
    int64_t quanta;
  };

  /// What the messages of a round cost, whatever the clocks are.
  struct Bill {
    void clear();

    int64_t quanta = 0;
    int64_t words = 0;
    SmallVector<Accesses, 2> accesses;
    Timing::Plan timing;
  };

  /// Observers learn of messages while they are priced. If they ask for them,
  /// each must be priced alone, and each bill can be booked only once.
  bool observesMessages() const { return !messageObservers.empty(); }
  /// Whether `price` accepts a batch of several messages between processors.
  bool acceptsBatches() const {
    return machine.tiers.empty() && !observesMessages();
  }

  /// Counts loads or stores at a site, and returns their energy in quanta.
  int64_t countAccesses(const Site &site, int64_t valueBytes, bool areStores,
                        int64_t count);
  /// Advances the clocks by the work of a round. `accessEnergy` is that of its
  /// loads and stores.
  void addWork(ArrayRef<Outbox> outboxes, int64_t accessEnergy);
  void addWork(Work work);
  /// Fills an empty bill with the batches of a round.
  void price(ArrayRef<Outbox> outboxes, Bill &bill);
  /// The steps of that, for callers that have no outboxes.
  void price(const Ends &ends, const BatchHeader &header, Bill &bill);
  void finishPricing(Bill &bill) { timing.finishPlan(bill.timing); }
  /// Advances the clocks by the messages of a round, which follow its work.
  void book(const Bill &bill);
  /// Fails if an observer stops the run.
  LogicalResult endRound();
  /// Also ends the previous layer, if there is one.
  void startLayer();

  /// The energy to tell observers for `quanta`. It is rounded so that all that
  /// they are told adds up to the total.
  int64_t takeShare(int64_t quanta);
  int64_t getOperationQuanta() const {
    return units.getQuanta(machine.prices.operation);
  }

  /// The figures of the rounds that have ended, but for the peak memory.
  Figures getFigures() const;

private:
  /// The counts when a layer began.
  struct LayerStart {
    Figures totals;
    std::vector<int64_t> ops;
    std::vector<int64_t> computeSteps;
    /// The reads and writes of each entry of the traffic.
    std::vector<std::pair<int64_t, int64_t>> accesses;
  };

  Figures getLayer(const LayerStart &start) const;
  /// The figures without the traffic.
  Figures getTotals() const;
  Timing::End getEnd(const Site &site, Point processor) const;
  Accesses priceAccesses(const Site &site, int64_t valueBytes, bool areStores,
                         int64_t count) const;
  void book(const Accesses &accesses);
  /// Sets the path and the hops of a message, and returns its two ends, on the
  /// grid or at ports.
  std::pair<Point, Point> route(const Ends &ends, Point sender, Point receiver,
                                Timing::Path &path, int32_t &hops) const;
  int64_t crossTiers(const Timing::Path &path, int64_t width,
                     int64_t &latency) const;
  /// Tells the observers of a send, which is entry `index` of its plan.
  void notifySend(const Observer::Message &message, const Timing::Path &path,
                  int64_t quanta, size_t index);
  void notifyMessages(const Timing::Plan &plan);

  const Description &machine;
  Units units;
  const Booking &booking;
  SmallVector<Observer *> roundObservers;
  SmallVector<Observer *> messageObservers;
  /// The node of each store's first copy, and then the number of nodes.
  SmallVector<int64_t> storeNodes;

  Timing timing;
  /// By processor.
  std::vector<int64_t> ops;
  std::vector<int64_t> computeSteps;
  /// For the observers: the round's messages, each with its index in
  /// the plan, and for each node the index of the latest one to it.
  std::vector<std::pair<Observer::Message, size_t>> observed;
  std::vector<size_t> latest;
  int64_t observedEnergy = 0;
  /// Its energies are in quanta.
  Figures figures;
  std::optional<LayerStart> layerStart;
  int64_t round = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_LEDGER_H

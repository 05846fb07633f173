//===- Ledger.h - The clocks of the cost model ------------------*- C++ -*-===//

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

  /// Whether `addMessages` accepts a batch of more than one message.
  bool acceptsBatches() const {
    return machine.tiers.empty() && machine.stores.empty() &&
           messageObservers.empty();
  }

  /// Counts loads or stores at a site, and returns their energy in quanta.
  int64_t countAccesses(const Site &site, int64_t valueBytes, bool areStores,
                        int64_t count);
  /// Advances the clocks by the work and the batches of a round. `accessEnergy`
  /// is that of its loads and stores.
  void addRound(ArrayRef<Outbox> outboxes, int64_t accessEnergy);
  /// The steps of `addRound`, for callers that have no outboxes.
  void addWork(Work work);
  void addMessages(const Ends &ends, const BatchHeader &header);
  void advanceClocks();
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
  /// Sets the route of a message, and returns its two ends, on the grid or at
  /// ports.
  std::pair<Point, Point> route(const Ends &ends, Point sender, Point receiver,
                                Timing::Messages &run) const;
  int64_t crossTiers(Timing::Messages &run, int64_t width) const;
  /// Tells the observers of a send, which is the next of `messages`.
  void notifySend(const Observer::Message &message, const Timing::Messages &run,
                  int64_t quanta);
  void notifyMessages();
  template <typename Length>
  int64_t extendChains(Clock &clock, Length getLength);

  const Description &machine;
  Units units;
  const Booking &booking;
  SmallVector<Observer *> roundObservers;
  SmallVector<Observer *> messageObservers;
  /// The node of each store's first copy, and then the number of nodes.
  SmallVector<int64_t> storeNodes;

  Clock depth;
  Clock wireDepth;
  Timing timing;
  /// By processor.
  std::vector<int64_t> ops;
  std::vector<int64_t> computeSteps;
  std::vector<Timing::Messages> messages;
  /// For the observers: the round's messages, each with its index in
  /// `messages`, and for each node the index of the latest one to it.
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

//===- Timing.h - When work and messages start and end ----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_TIMING_H
#define GRIDLOOM_LIB_SIMULATOR_TIMING_H

#include "gridloom/Machine/Units.h"

#include <vector>

namespace mlir::grid {

inline void raise(int64_t &clock, int64_t value) {
  clock = std::max(clock, value);
}

/// A clock of each node or link. Messages read `now` and raise `next`, which
/// replaces it when the round ends.
struct Clock {
  explicit Clock(size_t size) : now(size), next(size) {}

  void commit(int64_t first, int64_t count) {
    if (count == 1)
      now[first] = next[first];
    else
      std::copy_n(&next[first], count, &now[first]);
  }

  std::vector<int64_t> now;
  std::vector<int64_t> next;
};

/// Applies the rule for steps. Nodes are the processors in row-major order, and
/// then the copies of each store.
class Timing {
public:
  /// One end of a message.
  struct End {
    int32_t node;
    bool isStaging;
    /// Negative for a processor.
    int8_t store;
  };

  /// From `count` consecutive nodes to as many, each by the same route.
  struct Messages {
    End source;
    End dest;
    int32_t count;
    int32_t hops;
    /// The steps that crossing tiers adds.
    int64_t latency;
    /// The processor at which the first message's route starts.
    Point start;
    NetworkRoute route;
  };

  Timing(const Description &machine, int64_t numNodes);

  int64_t getTime(int64_t node) const { return time.now[node]; }
  /// When the last node is done.
  int64_t getEnd() const { return end; }

  void addSteps(int64_t first, int64_t count, int64_t steps);
  /// A node has copied words between a staging buffer and a plain one.
  void addStagingCopy(int64_t node) { stagingCopies.push_back(node); }
  /// Each of the messages has this `width`.
  void addLoad(const Messages &run, int64_t width);

  /// Call these in turn once a round has all its work and loads.
  void startMessages();
  /// When the first message of `run` leaves, and when it has arrived.
  std::pair<int64_t, int64_t> getSpan(const Messages &run);
  void finishMessages(ArrayRef<Messages> messages);

private:
  /// The clock of a link, and the widths that cross it in this round.
  struct Link {
    int64_t now = 0;
    int64_t next = 0;
    int64_t load = 0;
  };
  /// The state of one network.
  struct NetworkState {
    Rate portRate;
    Rate linkRate;
    /// By node.
    std::vector<int64_t> sent;
    std::vector<int64_t> received;
    /// For each processor, its outgoing link in each direction. Empty if their
    /// bandwidth is unlimited.
    std::vector<std::array<Link, 4>> links;
  };
  struct TimeSlot {
    int64_t start;
    int64_t busy;
  };

  Clock &getClock(End at) { return at.isStaging ? staging : time; }
  /// A store counts its load once for all networks.
  NetworkState &getNetworkState(const Messages &run, End at) {
    return networkStates[at.store < 0 ? run.route.network : 0];
  }
  int64_t getTransitSteps(const Messages &run) const;
  /// Visits the links of message `k` of `run`, with their positions on its
  /// route.
  template <typename Visit>
  void walk(const Messages &run, int64_t k, Visit visit);
  TimeSlot getSlot(const Messages &run, int64_t k, int64_t transit);

  const Description &machine;
  SmallVector<NetworkState, 2> networkStates;
  SmallVector<Rate> storeRates;
  Clock time;
  Clock staging;
  std::vector<int64_t> stagingCopies;
  /// The links that have a load in this round.
  std::vector<Link *> loaded;
  int64_t end = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_TIMING_H

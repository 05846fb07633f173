//===- Timing.h - The clocks of nodes and links -----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_TIMING_H
#define GRIDLOOM_LIB_SIMULATOR_TIMING_H

#include "gridloom/Machine/Units.h"

#include <vector>

namespace mlir::grid {

inline void raise(int64_t &clock, int64_t value) {
  clock = std::max(clock, value);
}

/// Adds `amount` to each count, and returns the greatest.
int64_t addToAll(MutableArrayRef<int64_t> counts, int64_t amount);

/// Applies the rules for depth, wire-depth and steps. Nodes are the processors
/// in row-major order, and then the copies of each store.
class Timing {
public:
  /// One end of a message.
  struct End {
    bool operator==(const End &) const = default;

    int32_t node;
    bool isStaging;
    /// Negative for a processor.
    int8_t store;
  };

  /// The links from the processor `start` on.
  struct Path {
    Point start;
    NetworkRoute route;
  };

  /// From `count` consecutive nodes to as many, each by the same route.
  struct Messages {
    End source;
    End dest;
    int32_t count;
    int32_t hops;
    /// The steps that crossing tiers adds.
    int64_t latency = 0;
    /// The steps for which the busiest port or link of each is busy.
    int64_t busy = 0;
    uint32_t network = 0;
    /// The index in `Plan::paths` of the first message's path, or -1 if links
    /// have no clocks.
    int32_t path = -1;
  };

  /// The clock of a link, and the widths that cross it in this round. Messages
  /// read `now` and raise `next`, which replaces it when the round ends.
  struct Link {
    int64_t now = 0;
    int64_t next = 0;
    int64_t load = 0;
  };

  /// All about the messages of a round that does not depend on the clocks.
  struct Plan {
    void clear();
    size_t getBytes() const;

    std::vector<Messages> messages;
    std::vector<Path> paths;
    std::vector<Link *> links;
    /// The nodes that copy words between a staging buffer and a plain one.
    std::vector<int32_t> stagingCopies;
    /// The range of the nodes at the ends, and the number of messages.
    int32_t first = 0;
    int32_t end = 0;
    int64_t count = 0;
  };

  Timing(const Description &machine, int64_t numNodes);

  int64_t getTime(int64_t node) const { return time.now[node]; }
  int64_t getDepth(int64_t node) const { return depth.now[node]; }
  /// The greatest clocks of any node.
  int64_t getEnd() const { return end; }
  int64_t getDepth() const { return maxDepth; }
  int64_t getWireDepth() const { return maxWireDepth; }

  void addSteps(int64_t first, int64_t count, int64_t steps);

  /// Adds messages of this `width` to a plan. One plan is made at a time. If
  /// `mayJoin`, they may become part of the plan's last entry.
  void addMessages(Plan &plan, Messages run, const Path &path, int64_t width,
                   bool mayJoin);
  /// Sets `busy`, and splits the entries within which it differs.
  void finishPlan(Plan &plan);

  /// Call these in turn once a round has all its work.
  void startMessages(const Plan &plan);
  /// When the first message of `run` leaves, and when it has arrived.
  std::pair<int64_t, int64_t> getSpan(const Plan &plan, const Messages &run);
  void finishMessages(const Plan &plan);

private:
  /// A clock of each node. Messages read `before` and raise `now`.
  struct Clock {
    explicit Clock(size_t size) : now(size), before(size) {}

    void save(int64_t first, int64_t count) {
      if (count == 1)
        before[first] = now[first];
      else
        std::copy_n(now.begin() + first, count, before.begin() + first);
    }

    std::vector<int64_t> now;
    std::vector<int64_t> before;
  };
  /// The state of one network.
  struct NetworkState {
    Rate portRate;
    Rate linkRate;
    int64_t hopLatency;
    int64_t messageLatency;
    /// By node. These are 0 except while a plan is made.
    std::vector<int64_t> sent;
    std::vector<int64_t> received;
    /// For each processor, its outgoing link in each direction. Empty if their
    /// bandwidth is unlimited.
    std::vector<std::array<Link, 4>> links;
  };

  Clock &getClock(End at) { return at.isStaging ? staging : time; }
  /// A store counts its load once for all networks.
  NetworkState &getNetworkState(const Messages &run, End at) {
    return networkStates[at.store < 0 ? run.network : 0];
  }
  int64_t getTransitSteps(const Messages &run) const;
  /// Visits the links of message `k` of `run`, each with the steps in which a
  /// word gets there.
  template <typename Visit>
  void walk(const Plan &plan, const Messages &run, int64_t k, Visit visit);
  int64_t countBusySteps(const Plan &plan, const Messages &run, int64_t k);
  int64_t getStart(const Plan &plan, const Messages &run, int64_t k);
  /// Advances the steps of the ends and of the links, and returns the greatest.
  int64_t crossLinks(const Plan &plan, const Messages &run);

  const Description &machine;
  SmallVector<NetworkState, 2> networkStates;
  SmallVector<Rate> storeRates;
  Clock depth;
  Clock wireDepth;
  Clock time;
  Clock staging;
  int64_t maxDepth = 0;
  int64_t maxWireDepth = 0;
  int64_t end = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_TIMING_H

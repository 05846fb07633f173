//===- ReplicaPlanner.h - The cheapest replicas of a value ------*- C++ -*-===//
//
// Dynamic programming over runs of the value's reads. The replica that serves a
// run can, at the run's first read:
// - be read itself;
// - be loaded into a nearer replica, which serves a shorter run;
// - be captured: copied, while it is near, to a replica that takes over later.
//
// A run must end at a longer gap than any within it. Gaps are compared by their
// power of two, so few runs start at each read.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_REPLICAPLANNER_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_REPLICAPLANNER_H

#include "Prices.h"

namespace mlir::grid::core {

class ReplicaPlanner {
public:
  explicit ReplicaPlanner(const Prices &prices) : prices(prices) {}

  void run(Tree &value);

private:
  struct Event {
    /// The rents up to the loads before it, its own read, and the saves after.
    LevelCosts loading;
    LevelCosts reading;
    LevelCosts saving;
    /// The runs that start here end at this event, then at `next`, at that
    /// event's `next`, and so on, `rank` more times.
    uint32_t next;
    uint32_t rank;
    uint32_t firstRun;
  };
  /// The cost of serving a run of events from a replica at each level. It
  /// includes the replica's rent from the start of time.
  struct Run {
    /// If the first event reads that replica itself.
    LevelCosts direct;
    LevelCosts best;
    /// The cost from a replica that is loaded just before the run.
    Cost loaded;
  };

  /// A range, and the run that it serves.
  struct Task {
    uint32_t range;
    uint32_t first;
    uint32_t last;
    bool isDirect;
  };

  Run &getRun(uint32_t first, uint32_t last) {
    return runs[events[first].firstRun + events[last].rank];
  }
  void findRuns();
  void solve(uint32_t first, uint32_t last);
  uint32_t addReplica(uint32_t source, Point point, uint32_t level,
                      bool isCapture);
  uint32_t traceLoad(uint32_t range, uint32_t first, uint32_t last);
  uint32_t traceCapture(uint32_t range, uint32_t first, uint32_t last);
  void trace(Task task);

  const Prices &prices;
  Tree *tree = nullptr;
  std::vector<Event> events;
  std::vector<Run> runs;
  SmallVector<Task> untraced;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_REPLICAPLANNER_H

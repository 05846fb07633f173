//===- Schedule.h - Communication schedules and their reuse -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SCHEDULE_H
#define GRIDLOOM_LIB_SIMULATOR_SCHEDULE_H

#include "Delivery.h"
#include "Ledger.h"

namespace mlir::grid {

/// The messages of a round, once they have been checked, routed and priced. It
/// holds neither values nor clocks, so it serves every round that posts the
/// same messages.
struct Schedule {
  Delivery delivery;
  Ledger::Bill bill;
  /// The most simulated memory that the round needs, beyond what it finds.
  int64_t simulatedBytes = 0;
};

/// Keeps the schedules that recur, in bounded memory.
class ScheduleCache {
public:
  /// `key` decides which messages the round posts. Returns null if no schedule
  /// is kept.
  Schedule *find(Operation *round, ArrayRef<int64_t> key) const;
  /// Keeps a copy if the key has been offered before. Most keys either never
  /// recur or do so often. May drop all other schedules.
  void offer(Operation *round, ArrayRef<int64_t> key, const Schedule &schedule);

private:
  struct Entry {
    Operation *round;
    SmallVector<int64_t, 12> key;
    Schedule schedule;
  };

  /// By hash. Null for a key that has been offered once.
  DenseMap<uint64_t, std::unique_ptr<Entry>> entries;
  size_t bytes = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SCHEDULE_H

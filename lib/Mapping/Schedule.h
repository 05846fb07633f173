//===- Schedule.h - When the statements of a placed nest run ----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SCHEDULE_H
#define GRIDLOOM_LIB_MAPPING_SCHEDULE_H

#include "Estimate.h"

namespace mlir::grid {

struct ScheduleOptions {
  /// The words from other processors that one step should need at most.
  double stagingWords;
  /// Keeps private values next to their users, whatever that does to speed.
  bool fuse = false;
  /// Overlaps the processors of a wavefront by cutting their work into chunks.
  bool pipeline = true;
  /// Makes steps small even where that leaves processors idle: takes loops
  /// before wavefronts, and cuts loops that are spread.
  bool serialize = false;
};

struct Schedule {
  SmallVector<MappingAttr> mappings;
  /// An estimate, in which processors wait as the times demand.
  double steps = 0;
};

/// Finds times under which every value that crosses processors goes forward.
Schedule chooseSchedule(const NestProfile &profile, const Topology &topology,
                        ArrayRef<AffineMap> places,
                        const NestEstimate &estimate,
                        const ScheduleOptions &options);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SCHEDULE_H

//===- Schedule.h - When the statements of a placed nest run ----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_SCHEDULE_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_SCHEDULE_H

#include "../Model/Estimate.h"
#include "../Space/DependenceGraph.h"

#include <map>

namespace mlir::grid {

/// Where a cycle of dependences needs a further entry of time: the cycle's
/// first statement, and the entries that it has so far.
using Fork = std::pair<unsigned, size_t>;

/// One of the ways on from a fork.
struct Pick {
  auto operator<=>(const Pick &) const = default;

  bool isLoop;
  /// Among the loops or the wavefronts, by their estimated steps.
  unsigned rank = 0;
};

/// How finely the work of a wavefront is cut, so that its processors overlap.
enum class Grain : uint8_t { Whole, Coarse, Usual, Fine };

struct ScheduleOptions {
  /// The words from other processors that one step should need at most.
  double stagingWords;
  Grain grain = Grain::Usual;
  /// Keeps private values next to their users, whatever that does to speed.
  bool fuse = false;
  /// Makes steps small even where that leaves processors idle: takes loops
  /// before wavefronts, and cuts loops that are spread.
  bool serialize = false;
  /// At any other fork, the way with the fewest estimated steps is taken.
  std::map<Fork, Pick> picks;
};

struct Schedule {
  SmallVector<MappingAttr> mappings;
  /// An estimate, in which processors wait as the times demand.
  double steps = 0;

  struct Turn {
    Fork fork;
    Pick pick;
    /// The estimated steps of the statements that took it.
    double steps;
  };
  SmallVector<Turn, 2> turns;
};

/// Finds times under which every value that crosses processors goes forward.
/// `graph` has all dependences of the nest at `places`, of which there are
/// some.
Schedule chooseSchedule(const NestProfile &profile, const Placement &placement,
                        const DependenceGraph &graph,
                        const NestEstimate &estimate,
                        const ScheduleOptions &options);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_SCHEDULE_H

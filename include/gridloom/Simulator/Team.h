//===- Team.h - The processes that share a simulation -----------*- C++ -*-===//

#ifndef GRIDLOOM_SIMULATOR_TEAM_H
#define GRIDLOOM_SIMULATOR_TEAM_H

#include "mlir/Support/LLVM.h"

#include <cstddef>
#include <vector>

namespace mlir::grid {

/// Each member runs the same program, on its own band of the processors. Member
/// 0 also keeps the clocks, and so has the figures and the observers.
class Team {
public:
  using Parcel = std::vector<std::byte>;

  virtual ~Team() = default;

  /// Sends a parcel to each member, and returns the one from each. Fails, and
  /// adds no error, once another member has failed.
  virtual FailureOr<std::vector<Parcel>>
  exchange(std::vector<Parcel> parcels) = 0;

  int rank = 0;
  int size = 1;
};

/// Whether this process is member 0, or is on its own and so has a null `team`.
inline bool isLeader(const Team *team) { return !team || team->rank == 0; }

} // namespace mlir::grid

#endif // GRIDLOOM_SIMULATOR_TEAM_H

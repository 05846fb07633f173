//===- Communicator.h - The ranks that share a simulation -------*- C++ -*-===//

#ifndef GRIDLOOM_SIMULATOR_COMMUNICATOR_H
#define GRIDLOOM_SIMULATOR_COMMUNICATOR_H

#include "mlir/Support/LLVM.h"

#include <cstddef>
#include <vector>

namespace mlir::grid {

/// Each rank runs the same program, on its own partition of the processors.
/// Rank 0 also keeps the clocks, and so has the figures and the observers.
class Communicator {
public:
  using Payload = std::vector<std::byte>;

  virtual ~Communicator() = default;

  /// Sends a payload to each rank, and returns the one from each. Fails, and
  /// adds no error, once another rank has failed.
  virtual FailureOr<std::vector<Payload>>
  exchange(std::vector<Payload> payloads) = 0;

  int rank = 0;
  int size = 1;
};

/// Whether this process is rank 0, or is on its own and so has a null
/// `communicator`.
inline bool isLeader(const Communicator *communicator) {
  return !communicator || communicator->rank == 0;
}

} // namespace mlir::grid

#endif // GRIDLOOM_SIMULATOR_COMMUNICATOR_H

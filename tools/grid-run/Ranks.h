//===- Ranks.h - The processes that mpirun starts ---------------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_RUN_RANKS_H
#define GRIDLOOM_TOOLS_GRID_RUN_RANKS_H

#include "gridloom/Simulator/Communicator.h"

#include "llvm/Support/Error.h"

namespace mlir::grid {

class Ranks : public Communicator {
public:
  /// Null unless a launcher has started several processes. Fails if it has, and
  /// they cannot reach one another.
  static llvm::Expected<std::unique_ptr<Ranks>> join();

  /// Every rank must call this last. Returns whether this is the first rank
  /// that failed, which should print its errors.
  virtual bool leave(LogicalResult result) = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_RUN_RANKS_H

//===- Launcher.h - Whether this process is one of several ------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_COMMON_LAUNCHER_H
#define GRIDLOOM_TOOLS_COMMON_LAUNCHER_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace mlir::grid {

/// Evidence that a launcher such as `mpirun` or `srun` has started several
/// copies of this command.
struct Launch {
  /// Nothing for a process on its own, even within a batch job's allocation.
  static std::optional<Launch> find();

  /// Whether the launcher is Open MPI's `mpirun`.
  bool isOpenMpi() const;
  /// The error for copies that cannot share the work.
  llvm::Error refuse(const Twine &remedy) const;

  /// The environment variable that was found. It holds the number of tasks, or
  /// this task's rank.
  StringRef variable;
  int value = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_COMMON_LAUNCHER_H

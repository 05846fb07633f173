//===- Reference.h - The sequential run of the input ------------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_RUN_REFERENCE_H
#define GRIDLOOM_TOOLS_GRID_RUN_REFERENCE_H

#include "Arguments.h"
#include "gridloom/Report/Check.h"

namespace mlir::grid {

/// A copy of the input from before it was compiled, against which the grid's
/// values are checked.
class ReferenceRun {
public:
  /// `function` must be specialised, and satisfy `isSequential`.
  explicit ReferenceRun(func::FuncOp function);

  /// Finds the source of `compiled` in `module`, and specialises it in the same
  /// way. Fails if there is none, or if their arguments differ.
  static FailureOr<ReferenceRun> fromSource(ModuleOp module,
                                            func::FuncOp compiled);

  /// Whether `function` still says in which order its source ran.
  static bool isSequential(func::FuncOp function);

  /// Runs the copy and compares it with `found`, which is what the simulation
  /// left in the arguments of `compiled`. Reports a mismatch as an error and an
  /// inconclusive check as a warning, but fails only if there is no verdict.
  FailureOr<Check> check(func::FuncOp compiled, const Arguments &arguments,
                         ArrayRef<HostArray> found, bool reassociate);

private:
  OwningOpRef<ModuleOp> module;
  func::FuncOp source;
};

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_RUN_REFERENCE_H

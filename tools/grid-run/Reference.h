//===- Reference.h - The sequential run of the input ------------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_RUN_REFERENCE_H
#define GRIDLOOM_TOOLS_GRID_RUN_REFERENCE_H

#include "Arguments.h"
#include "gridloom/Report/Report.h"

namespace mlir::grid {

/// A copy of the input from before it was compiled, against which the grid's
/// values are checked.
class ReferenceRun {
public:
  /// `function` is specialised, and of the Source to Placed stages.
  explicit ReferenceRun(func::FuncOp function);

  /// Runs the copy in order, once, and compares it with `found`, which is what
  /// the simulation left in the arguments of `compiled`. Reports a mismatch as
  /// an error, but fails only if there is no verdict.
  FailureOr<Check> check(func::FuncOp compiled, const Arguments &arguments,
                         ArrayRef<HostArray> found, bool reassociate);

private:
  OwningOpRef<ModuleOp> module;
  func::FuncOp source;
};

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_RUN_REFERENCE_H

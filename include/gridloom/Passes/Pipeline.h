//===- Pipeline.h - All the passes in order ---------------------*- C++ -*-===//

#ifndef GRIDLOOM_PASSES_PIPELINE_H
#define GRIDLOOM_PASSES_PIPELINE_H

#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

/// What a user may say about compilation.
struct CompileOptions {
  /// By default the grid that the IR names, or else 8x8.
  std::optional<Geometry> grid;
  /// By default the memory that the IR names, or else the cost model's.
  std::optional<int64_t> memory;
  bool reassociate = false;
};

/// Runs the stages that `function` has not been through, up to `last`.
LogicalResult compile(func::FuncOp function, const CompileOptions &options,
                      Stage last = Stage::Messages);

} // namespace mlir::grid

#endif // GRIDLOOM_PASSES_PIPELINE_H

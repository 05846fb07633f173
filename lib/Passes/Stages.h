//===- Stages.h - What the passes and `compile` share -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_PASSES_STAGES_H
#define GRIDLOOM_LIB_PASSES_STAGES_H

#include "gridloom/Passes/Pipeline.h"

namespace mlir::grid {

/// Makes the machine of `function` agree with `options`, and maps the function
/// if it is in normal form.
FailureOr<Ranking> mapFunction(func::FuncOp function,
                               const CompileOptions &options);

/// Brings a source function whose sizes are known into normal form.
LogicalResult normalize(func::FuncOp function);

/// Makes `--grid-map` known to the command line.
void registerMapPipeline();

/// Brings the functions of `module` up to the present format version.
LogicalResult migrate(ModuleOp module);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_PASSES_STAGES_H

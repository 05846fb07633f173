//===- Driver.h - One run, from parsed IR to a report -----------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_RUN_DRIVER_H
#define GRIDLOOM_TOOLS_GRID_RUN_DRIVER_H

#include "Options.h"
#include "Outputs.h"
#include "StatusLine.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::grid {

/// Compiles, analyses, simulates and checks a function of `module`, commits
/// `outputs`, closes `status`, and prints the report to `os`. `input` is the
/// module's file, and `source` is null or the program of `--source`. The paths
/// of `options` have been added to `outputs`. A refusal or a disagreement
/// fails, with an error.
LogicalResult run(ModuleOp module, ModuleOp source, llvm::MemoryBufferRef input,
                  const RunOptions &options, Outputs &outputs,
                  StatusLine &status, raw_ostream &os);

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_RUN_DRIVER_H

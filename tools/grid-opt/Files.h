//===- Files.h - What the options of grid-opt read and write ----*- C++ -*-===//
//
// MLIR opens most of these itself, and some before any pass runs, so they are
// all found beforehand.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_TOOLS_GRID_OPT_FILES_H
#define GRIDLOOM_TOOLS_GRID_OPT_FILES_H

#include "Outputs.h"

#include "mlir/IR/DialectRegistry.h"

namespace mlir::grid {

/// All that the run may read: the files that `command` names, and the machine
/// files that transform scripts do. `source` holds the file at `path`. Fails
/// for a script or an IRDL file that is binary.
llvm::Expected<Inputs> findInputs(StringRef path, llvm::MemoryBufferRef source,
                                  const CommandLine &command,
                                  const DialectRegistry &registry);

/// Claims the logs, reproducers and dumps that `command` has MLIR write.
llvm::Error reserveSideOutputs(const CommandLine &command, Outputs &outputs);

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_OPT_FILES_H

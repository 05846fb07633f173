//===- Printing.h - How grid-opt spells its output --------------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_OPT_PRINTING_H
#define GRIDLOOM_TOOLS_GRID_OPT_PRINTING_H

#include "CommandLine.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::grid {

/// Runs `MlirOptMain` on `source`. Values keep the names that they have there,
/// and maps stand where they are used, unless the command line says otherwise.
LogicalResult runReadably(raw_ostream &os, llvm::MemoryBufferRef source,
                          const CommandLine &command, DialectRegistry &registry,
                          MlirOptMainConfig config);

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_OPT_PRINTING_H

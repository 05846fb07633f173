//===- Passes.h - The passes of grid-opt ------------------------*- C++ -*-===//

#ifndef GRIDLOOM_PASSES_PASSES_H
#define GRIDLOOM_PASSES_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::grid {

#define GEN_PASS_DECL
#include "gridloom/Passes/Passes.h.inc"

/// Adds the grid dialect, and all that Gridloom reads or lowers through.
void registerDialects(DialectRegistry &registry);

/// Makes Gridloom's passes known to the command line.
void registerPasses();

} // namespace mlir::grid

#endif // GRIDLOOM_PASSES_PASSES_H

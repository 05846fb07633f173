//===- Registration.cpp - Dialects and passes for the tools ---------------===//

#include "Stages.h"

#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Passes/Passes.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"

namespace mlir::grid {

#define GEN_PASS_REGISTRATION
#include "gridloom/Passes/Passes.h.inc"

void registerDialects(DialectRegistry &registry) {
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registry.insert<GridDialect>();
}

void registerPasses() {
  registerGridPasses();
  registerMapPipeline();
}

} // namespace mlir::grid

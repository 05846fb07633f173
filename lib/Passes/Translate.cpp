//===- Translate.cpp - The --grid-to-emitc pass ---------------------------===//

#include "gridloom/Passes/Translate.h"

#include "Stages.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Passes/Passes.h"
#include "gridloom/Target/C.h"

#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "mlir/IR/Verifier.h"

namespace mlir::grid {

#define GEN_PASS_DEF_TOEMITC
#include "gridloom/Passes/Passes.h.inc"

static LogicalResult replaceWithEmitC(ModuleOp module, StringRef entry) {
  FailureOr<func::FuncOp> function = findEntry(module, entry.ltrim('@'));
  if (failed(function))
    return failure();
  removeUnused(module, *function);
  if (failed(migrate(module)))
    return failure();
  fillElidedConstants(module);
  makeConstantsDense(module);
  OwningOpRef<ModuleOp> lowered = lowerToEmitC(*function);
  if (!lowered)
    return failure();
  module.getBodyRegion().takeBody(lowered->getBodyRegion());
  return success();
}

namespace {
struct ToEmitCPass : impl::ToEmitCBase<ToEmitCPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(replaceWithEmitC(getOperation(), entry)))
      signalPassFailure();
  }
};
} // namespace

LogicalResult translateToC(ModuleOp module, StringRef entry, raw_ostream &os) {
  module.getContext()->loadDialect<emitc::EmitCDialect>();
  if (module.getOps<emitc::FuncOp>().empty() &&
      failed(replaceWithEmitC(module, entry)))
    return failure();
  return failure(failed(verify(module)) || failed(printC(module, os)));
}

} // namespace mlir::grid

//===- PrintDependences.cpp - Lists the dependences of each nest ----------===//

#include "gridloom/Analysis/Dependences.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Passes/Passes.h"
#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

#define GEN_PASS_DEF_PRINTDEPENDENCES
#include "gridloom/Passes/Passes.h.inc"

static LogicalResult printNests(func::FuncOp function, uint64_t workLimit) {
  Stage stage = getStage(function);
  if (stage == Stage::Source || stage > Stage::Placed)
    return emitError(function.getLoc())
           << "expected nests of statements, but @" << function.getName()
           << " is in the " << getStageName(stage) << " stage; "
           << (stage == Stage::Source
                   ? "run --grid-normalize first"
                   : "print its dependences before --grid-distribute");
  for (NestOp nest : function.getOps<NestOp>()) {
    FailureOr<NestDependences> dependences = classifyDependences(
        nest, workLimit > 0 ? workLimit : getWorkLimit(nest));
    if (failed(dependences))
      return failure();
    llvm::errs() << *dependences;
  }
  return success();
}

namespace {
struct PrintDependencesPass : impl::PrintDependencesBase<PrintDependencesPass> {
  using Base::Base;

  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!function.isExternal() &&
          failed(reportSetErrors(function.getLoc(), [&] {
            return printNests(function, workLimit);
          })))
        signalPassFailure();
    markAllAnalysesPreserved();
  }
};
} // namespace

} // namespace mlir::grid

//===- WidenHalos.cpp - The --grid-widen-halos pass -----------------------===//

#include "gridloom/Rewrites/WidenHalos.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Passes/Passes.h"

namespace mlir::grid {

#define GEN_PASS_DEF_WIDENHALOS
#include "gridloom/Passes/Passes.h.inc"

static LogicalResult widenNest(NestOp nest, int64_t iterations) {
  WorkBudget budget(getWorkLimit(nest));
  FailureOr<Model> model = Model::get(nest);
  if (failed(model) || failed(checkMapping(*model)))
    return failure();
  if (widenHalos(*model,
                 llvm::map_to_vector(model->statements,
                                     std::mem_fn(&Statement::getMapping)),
                 iterations))
    return success();
  emitRemark(nest.getLoc(), "this nest is left as it is, because ")
      << (WorkBudget::isSpent()
              ? "it is too intricate to analyse"
              : "it is not a time loop around stencils that exchange halos");
  return success();
}

namespace {
struct WidenHalosPass : impl::WidenHalosBase<WidenHalosPass> {
  using Base::Base;

  LogicalResult run(ModuleOp module) {
    if (iterations < 1)
      return emitError(module.getLoc(), "expected at least 1 iteration between "
                                        "exchanges, but found ")
             << iterations.getValue();
    for (auto function : module.getOps<func::FuncOp>()) {
      Stage stage = getStage(function);
      auto nests = function.getOps<NestOp>();
      bool hasNoWork = stage > Stage::Mapped && nests.empty();
      if (stage != Stage::Mapped && !function.isExternal() && !hasNoWork)
        return function.emitError("expected Mapped IR, but this function is "
                                  "in the ")
               << getStageName(stage)
               << " stage; run this pass right after --grid-choose-mapping";
      for (NestOp nest : nests)
        if (failed(reportSetErrors(
                nest.getLoc(), [&] { return widenNest(nest, iterations); })))
          return failure();
    }
    return success();
  }

  void runOnOperation() override {
    if (failed(run(getOperation())))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::grid

//===- Tosa.cpp - From TOSA to linalg, by MLIR's own passes ---------------===//

#include "gridloom/Frontend/Input.h"

#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::grid {

LogicalResult lowerTosa(func::FuncOp function) {
  WalkResult search = function.walk([](Operation *op) {
    return op->getName().getDialectNamespace() == "tosa"
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  if (!search.wasInterrupted())
    return success();
  auto passes = PassManager::on<func::FuncOp>(function.getContext());
  passes.addPass(tosa::createTosaInferShapesPass());
  passes.addPass(tosa::createTosaOptionalDecompositionsPass());
  passes.addPass(tosa::createTosaMakeBroadcastablePass());
  passes.addPass(createTosaToSCFPass());
  passes.addPass(tosa::createTosaToLinalgNamed());
  passes.addPass(tosa::createTosaToLinalg());
  passes.addPass(createTosaToArithPass({.includeApplyRescale = true}));
  passes.addPass(createTosaToTensorPass());
  passes.addPass(createCanonicalizerPass());
  return passes.run(function);
}

} // namespace mlir::grid

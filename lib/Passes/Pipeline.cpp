//===- Pipeline.cpp - All the passes in order -----------------------------===//

#include "gridloom/Passes/Pipeline.h"

namespace mlir::grid {

LogicalResult compile(func::FuncOp function, const CompileOptions &options,
                      Stage last) {
  if (getStage(function) != Stage::Messages)
    return function.emitError("expected a message program");
  MachineOp machine = getMachine(function);
  if (options.memory)
    machine.setMemory(options.memory);
  return success();
}

} // namespace mlir::grid

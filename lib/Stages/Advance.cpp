//===- Advance.cpp - The way from a mapping to messages -------------------===//

#include "gridloom/Stages/Advance.h"

#include "RoundLabels.h"
#include "gridloom/Accelerator/Stages.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"
#include "gridloom/Stages/Layers.h"

namespace mlir::grid {

static LogicalResult reach(func::FuncOp function, Stage stage,
                           LogicalResult step) {
  if (succeeded(step))
    setStage(function, stage);
  return step;
}

/// Runs `onBoxes` on each nest that takes its tiles from stores, and `onSets`
/// on each other, whose tiles are integer sets.
static LogicalResult
forEachNest(func::FuncOp function, LogicalResult (*onSets)(NestOp),
            LogicalResult (*onBoxes)(NestOp, const tiling::Hierarchy &)) {
  if (!hasStores(function))
    return forEachNest(function, onSets);
  if (failed(tiling::checkForStores(function)))
    return failure();
  tiling::Rooms rooms(function);
  return forEachNest(function, [&](NestOp nest) {
    return isOnProcessors(nest) ? onSets(nest)
                                : onBoxes(nest, rooms.getAt(nest));
  });
}

LogicalResult tileFunction(func::FuncOp function) {
  return reach(function, Stage::Tiled,
               forEachNest(function, tile, tiling::tile));
}

LogicalResult parallelizeFunction(func::FuncOp function) {
  return reach(function, Stage::Placed, forEachNest(function, parallelize));
}

LogicalResult distributeFunction(func::FuncOp function) {
  return reach(function, Stage::Distributed,
               forEachNest(function, distribute, tiling::distribute));
}

LogicalResult lowerFunction(func::FuncOp function) {
  markLayers(function);
  LogicalResult result = hasStores(function)
                             ? tiling::lowerTransfers(function)
                             : LogicalResult(lowerCollectives(function));
  if (succeeded(result))
    labelRounds(function);
  return reach(function, Stage::Messages, result);
}

LogicalResult advance(func::FuncOp function, Stage last) {
  auto run = [&](Stage from, function_ref<LogicalResult(func::FuncOp)> step) {
    return from >= last || getStage(function) != from ||
           succeeded(reportSetErrors(function.getLoc(),
                                     [&] { return step(function); }));
  };
  auto uniformizeNests = [](func::FuncOp distributed) {
    return forEachNest(distributed, uniformize);
  };
  return success(run(Stage::Mapped, tileFunction) &&
                 run(Stage::Tiled, parallelizeFunction) &&
                 run(Stage::Placed, distributeFunction) &&
                 run(Stage::Distributed, uniformizeNests) &&
                 run(Stage::Distributed, lowerFunction));
}

} // namespace mlir::grid

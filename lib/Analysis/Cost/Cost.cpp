//===- Cost.cpp - The figures of a message program, from its IR -----------===//

#include "Control.h"
#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

/// The pass that takes a function of `stage` further.
static StringRef getNextPass(Stage stage) {
  static constexpr std::array<StringLiteral, 6> kPasses = {
      "normalize",   "choose-mapping", "tile",
      "parallelize", "distribute",     "lower-collectives"};
  return kPasses[llvm::to_underlying(stage)];
}

static FailureOr<Cost> analyze(func::FuncOp function, Breakdown *breakdown,
                               int64_t &visits) {
  if (Stage stage = getStage(function); stage != Stage::Messages)
    return emitError(function.getLoc())
           << "expected a message program, but @" << function.getName()
           << " is in the " << getStageName(stage) << " stage; run --grid-"
           << getNextPass(stage) << " next, or --grid-map for all that remains";
  if (!getMachine(function))
    return emitError(function.getLoc(),
                     "a message program needs a machine; name one with "
                     "'grid.machine' on the function");

  FailureOr<cost::Occupancy> occupancy = cost::checkOccupancy(function);
  if (failed(occupancy))
    return failure();
  FailureOr<cost::ControlProgram> program =
      cost::translate(function, *occupancy);
  if (failed(program))
    return failure();
  cost::planLoops(*program);
  return cost::interpret(*program, function, breakdown, visits);
}

FailureOr<Cost> analyzeCost(func::FuncOp function) {
  int64_t visits = std::numeric_limits<int64_t>::max();
  return analyze(function, nullptr, visits);
}

FailureOr<Cost> analyzeCostWithin(func::FuncOp function, int64_t &visits) {
  return analyze(function, nullptr, visits);
}

FailureOr<Cost> analyzeCost(func::FuncOp function, Breakdown &breakdown) {
  int64_t visits = std::numeric_limits<int64_t>::max();
  return analyze(function, &breakdown, visits);
}

} // namespace mlir::grid

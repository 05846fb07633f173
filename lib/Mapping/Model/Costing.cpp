//===- Costing.cpp - The exact figures of a candidate ---------------------===//

#include "Costing.h"
#include "../Draft.h"

#include "gridloom/Analysis/Cost.h"
#include "gridloom/Dialect/Limits.h"
#include "gridloom/Lowering/Stages.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::grid {

FailureOr<std::optional<Figures>>
costCandidate(func::FuncOp function,
              function_ref<LogicalResult(func::FuncOp)> lower,
              int64_t &visits) {
  std::optional<Figures> figures;
  auto attempt = [&] {
    if (failed(lower(function)))
      return failure();
    FailureOr<Cost> cost = analyzeCostWithin(function, visits);
    if (succeeded(cost) && std::holds_alternative<Figures>(*cost))
      figures = std::get<Figures>(*cost);
    return LogicalResult(cost);
  };
  if (failed(tryWithinLimits(function.getLoc(),
                             "cost a candidate of the search", attempt)))
    return failure();
  return figures;
}

/// How often the analysis would visit a processor if all were always active.
static double countVisits(func::FuncOp function) {
  double rounds = 0;
  function.walk([&](Operation *op) {
    if (!isa<ParallelOp, TransferOpInterface>(op))
      return;
    double trips = 1;
    for (auto loop = op->getParentOfType<affine::AffineForOp>(); loop;
         loop = loop->getParentOfType<affine::AffineForOp>())
      trips *= static_cast<double>(loop.getConstantUpperBound() -
                                   loop.getConstantLowerBound());
    rounds += trips;
  });
  return rounds *
         static_cast<double>(getMachine(function).getGeometry().size());
}

FailureOr<std::optional<Figures>> costDistributed(func::FuncOp function,
                                                  int64_t &visits) {
  // Most processors rest in most rounds, but not nearly all of them.
  constexpr double kLeastActiveShare = 0.05;
  if (countVisits(function) * kLeastActiveShare > static_cast<double>(visits))
    return std::optional<Figures>();
  Draft copy(function);
  getMachine(copy.function).setCapacity({std::numeric_limits<int64_t>::max()});
  FailureOr<std::optional<Figures>> figures =
      costCandidate(copy.function, lowerForCosting, visits);
  if (succeeded(figures) && *figures)
    (*figures)->peakMemory = (*figures)->peakBytes = 0;
  return figures;
}

} // namespace mlir::grid

//===- Costing.cpp - The exact figures of a candidate ---------------------===//

#include "Costing.h"

#include "gridloom/Analysis/Cost.h"
#include "gridloom/Dialect/Limits.h"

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

} // namespace mlir::grid

//===- Cost.h - The figures of a message program, from its IR ---*- C++ -*-===//

#ifndef GRIDLOOM_ANALYSIS_COST_H
#define GRIDLOOM_ANALYSIS_COST_H

#include "gridloom/Machine/Figures.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <variant>

namespace mlir::grid {

struct Breakdown;

/// Why the figures cannot be known without running the program.
struct UnknownCost {
  Location location;
  std::string reason;
};

using Cost = std::variant<Figures, UnknownCost>;

/// Works out what a message program costs, without touching data. Fails, with
/// an error, for a program that is sure to stop on a fault.
FailureOr<Cost> analyzeCost(func::FuncOp function);

/// The same, under a budget: each iteration and processor visited is subtracted
/// from `visits`, and the analysis fails when that runs out.
FailureOr<Cost> analyzeCostWithin(func::FuncOp function, int64_t &visits);

/// The same, but slower, and fills in `breakdown` if there are figures.
FailureOr<Cost> analyzeCost(func::FuncOp function, Breakdown &breakdown);

} // namespace mlir::grid

#endif // GRIDLOOM_ANALYSIS_COST_H

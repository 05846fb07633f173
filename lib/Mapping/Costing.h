//===- Costing.h - The exact figures of a candidate -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_COSTING_H
#define GRIDLOOM_LIB_MAPPING_COSTING_H

#include "gridloom/Machine/Figures.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Takes `function`, a copy, to messages with `lower`, and analyses it within
/// `visits`. There are no figures if they depend on data, or if either step
/// exceeds a limit. Any other error is reported.
FailureOr<std::optional<Figures>>
costCandidate(func::FuncOp function,
              function_ref<LogicalResult(func::FuncOp)> lower, int64_t &visits);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_COSTING_H

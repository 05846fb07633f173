//===- Costing.h - The exact figures of a candidate -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_MODEL_COSTING_H
#define GRIDLOOM_LIB_MAPPING_MODEL_COSTING_H

#include "gridloom/Machine/Figures.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Takes `function`, a copy, to messages with `lower`, and analyses it within
/// `visits`. There are no figures if they depend on data, or if either step
/// exceeds a limit. Any other error is reported.
FailureOr<std::optional<Figures>>
costCandidate(func::FuncOp function,
              function_ref<LogicalResult(func::FuncOp)> lower, int64_t &visits);

/// The same for a function that is distributed and has its routes, which stays
/// as it is. No buffers are planned, so the figures lack the memory.
FailureOr<std::optional<Figures>> costDistributed(func::FuncOp function,
                                                  int64_t &visits);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_MODEL_COSTING_H

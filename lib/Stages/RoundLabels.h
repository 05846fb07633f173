//===- RoundLabels.h - What each round does, in words -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_STAGES_ROUNDLABELS_H
#define GRIDLOOM_LIB_STAGES_ROUNDLABELS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Labels each round of a message program that has no label, with the arrays
/// that it computes and the transfers that it carries out.
void labelRounds(func::FuncOp function);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_STAGES_ROUNDLABELS_H

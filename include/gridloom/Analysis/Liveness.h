//===- Liveness.h - What the results of a function need ---------*- C++ -*-===//
//
// Fusion computes a temporary only where it is read, so a lower bound may count
// only the instances and the words on which a result depends. Where that is
// hard to tell, this analysis counts fewer.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_ANALYSIS_LIVENESS_H
#define GRIDLOOM_ANALYSIS_LIVENESS_H

#include "gridloom/Dialect/GridOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/DenseSet.h"

namespace mlir::grid {

struct Liveness {
  /// `function` must be in the Normal or the Mapped stage.
  static Liveness get(func::FuncOp function);

  /// The statements all of whose instances are needed.
  DenseSet<StmtOp> statements;
  /// The words of arguments and constants that needed instances read before
  /// they are written, and those that are written. Each must cross the
  /// outermost store's ports once. Nests that are not affine are left out.
  int64_t leastTraffic = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_ANALYSIS_LIVENESS_H

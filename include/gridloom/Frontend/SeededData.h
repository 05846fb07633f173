//===- SeededData.h - Data that suits a program -----------------*- C++ -*-===//

#ifndef GRIDLOOM_FRONTEND_SEEDEDDATA_H
#define GRIDLOOM_FRONTEND_SEEDEDDATA_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Records a `Distribution` for each argument that has none, where the default
/// would not suit what `function` does with it. `function` is in normal form or
/// a later stage.
void chooseDistributions(func::FuncOp function);

} // namespace mlir::grid

#endif // GRIDLOOM_FRONTEND_SEEDEDDATA_H

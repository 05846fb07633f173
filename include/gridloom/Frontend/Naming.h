//===- Naming.h - Arguments by the names that users see ---------*- C++ -*-===//

#ifndef GRIDLOOM_FRONTEND_NAMING_H
#define GRIDLOOM_FRONTEND_NAMING_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/Error.h"

namespace mlir::grid {

/// The argument that `key` means: its number, its identifier such as `arg0`, or
/// its name, as reports print it or as the source spells it. Fails with a list
/// of the arguments.
llvm::Expected<BlockArgument> findArgument(func::FuncOp function,
                                           StringRef key);

} // namespace mlir::grid

#endif // GRIDLOOM_FRONTEND_NAMING_H

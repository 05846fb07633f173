//===- C.h - From a message program to C for MPI ----------------*- C++ -*-===//

#ifndef GRIDLOOM_TARGET_C_H
#define GRIDLOOM_TARGET_C_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlir::grid {

/// A module of EmitC that runs `function`, a message program whose constants
/// are dense. Null after an error. The ops of `function` lose their arithmetic
/// flags.
OwningOpRef<ModuleOp> lowerToEmitC(func::FuncOp function);

/// Prints such a module as one C11 file, with its runtime pasted in. Nothing is
/// printed if it fails.
LogicalResult printC(ModuleOp module, raw_ostream &os);

} // namespace mlir::grid

#endif // GRIDLOOM_TARGET_C_H

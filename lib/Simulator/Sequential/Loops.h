//===- Loops.h - A source as loops over memrefs -----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_LOOPS_H
#define GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_LOOPS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::grid {

/// Copies `function`, and all that it refers to, into a new module as `scf`
/// loops over memrefs. The copy of `function` comes first. No float is folded
/// on the way. Returns null after an error.
OwningOpRef<ModuleOp> copyAsLoops(func::FuncOp function);

/// Inlines what calls MLIR can, and erases the private functions left unused.
LogicalResult inlineAll(ModuleOp module);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_LOOPS_H

//===- Loops.h - A source as loops over memrefs -----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_LOOPS_H
#define GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_LOOPS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::grid {

/// A module with a copy of `function`, which is its first, and of all that it
/// needs, as `scf` loops over memrefs. No float has been folded on the way.
/// Null after an error.
OwningOpRef<ModuleOp> copyAsLoops(func::FuncOp function);

/// Inlines what calls MLIR can, and erases the private functions left unused.
LogicalResult inlineAll(ModuleOp module);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_LOOPS_H

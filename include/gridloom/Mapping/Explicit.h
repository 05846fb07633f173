//===- Explicit.h - Mappings that the user gives as text --------*- C++ -*-===//

#ifndef GRIDLOOM_MAPPING_EXPLICIT_H
#define GRIDLOOM_MAPPING_EXPLICIT_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Which sums a mapping may spread by adding statements for partial results.
enum class Splitting : uint8_t { None, Exact, Reassociated };

/// Sets the mappings that `text` gives on the statements of a function in
/// normal form, which must name its machine. The search keeps them, and the
/// legality check judges them.
LogicalResult applyExplicitMapping(func::FuncOp function, StringRef text,
                                   Splitting splitting);

} // namespace mlir::grid

#endif // GRIDLOOM_MAPPING_EXPLICIT_H

//===- Translate.h - From messages to a C file ------------------*- C++ -*-===//

#ifndef GRIDLOOM_PASSES_TRANSLATE_H
#define GRIDLOOM_PASSES_TRANSLATE_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::grid {

/// Prints the message program `entry` as C, or the only one if that is empty.
/// `module` is left as EmitC, which it may also be already.
LogicalResult translateToC(ModuleOp module, StringRef entry, raw_ostream &os);

} // namespace mlir::grid

#endif // GRIDLOOM_PASSES_TRANSLATE_H

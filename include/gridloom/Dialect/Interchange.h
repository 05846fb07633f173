//===- Interchange.h - What importers and the tools agree on ----*- C++ -*-===//

#ifndef GRIDLOOM_DIALECT_INTERCHANGE_H
#define GRIDLOOM_DIALECT_INTERCHANGE_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace mlir::grid {

/// Marks a result, and then the argument that stands for it, whose integers go
/// to files as unsigned ones. MLIR's own integers have no sign.
inline constexpr llvm::StringLiteral kUnsignedAttr = "grid.unsigned";

/// A constant of up to this many words may hold sizes, so it has its data even
/// where a program is only analysed.
inline constexpr int64_t kSmallConstantWords = 4096;

} // namespace mlir::grid

#endif // GRIDLOOM_DIALECT_INTERCHANGE_H

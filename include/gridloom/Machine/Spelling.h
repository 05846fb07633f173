//===- Spelling.h - Text as people type and save it -------------*- C++ -*-===//

#ifndef GRIDLOOM_MACHINE_SPELLING_H
#define GRIDLOOM_MACHINE_SPELLING_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace mlir::grid {

/// The numbers of a grid or a shape: `20`, `20x25`, `20 × 25`, `20*25`,
/// `20,25`, or NumPy's `(20, 25)` and `(20,)`. None is negative.
std::optional<SmallVector<int64_t>> parseExtents(StringRef text);

/// The contents of a file as UTF-8, without a byte-order mark.
std::string decodeText(StringRef bytes);

/// Whether a file is not text, so that no diagnostic should quote it.
bool isBinary(StringRef bytes);

} // namespace mlir::grid

#endif // GRIDLOOM_MACHINE_SPELLING_H

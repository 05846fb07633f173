//===- Quantities.h - Numbers and sizes with units --------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MACHINE_QUANTITIES_H
#define GRIDLOOM_LIB_MACHINE_QUANTITIES_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mlir::grid {

/// Reads a whole number that is not negative.
llvm::Expected<int64_t> parseCount(StringRef text);

/// Reads a size such as `2 bytes`, and gives its bits.
llvm::Expected<int64_t> parseBits(StringRef text);

/// Reads what a store moves in a step, such as `4`, `4 words` or `64 bits`, and
/// gives the whole words in that, which are at least one.
llvm::Expected<int64_t> parseWords(StringRef text,
                                   std::optional<int64_t> wordBits);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MACHINE_QUANTITIES_H

//===- Word.h - The width of a word -----------------------------*- C++ -*-===//

#ifndef GRIDLOOM_DIALECT_WORD_H
#define GRIDLOOM_DIALECT_WORD_H

#include "mlir/IR/BuiltinTypes.h"

namespace mlir::grid {

/// The bits of an integer, an index or a float.
inline unsigned getWordWidth(Type word) {
  return word.isIndex() ? IndexType::kInternalStorageBitWidth
                        : word.getIntOrFloatBitWidth();
}

} // namespace mlir::grid

#endif // GRIDLOOM_DIALECT_WORD_H

//===- Text.h - Users' text within C ----------------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_TARGET_C_TEXT_H
#define GRIDLOOM_LIB_TARGET_C_TEXT_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace mlir::grid::target {

/// Only letters, digits and underscores, with a letter first. It may still be a
/// keyword.
std::string toIdentifier(StringRef name);

/// Whether C, its headers or the runtime may have taken this identifier.
bool isReserved(StringRef identifier);

/// A comment to the end of the line, which nothing in `text` can prolong.
std::string toComment(StringRef text);

/// A string literal.
std::string quote(StringRef bytes);

} // namespace mlir::grid::target

#endif // GRIDLOOM_LIB_TARGET_C_TEXT_H

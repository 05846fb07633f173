//===- Help.h - What --help and --version show ------------------*- C++ -*-===//
//
// LLVM's libraries register thousands of options. A tool calls one of these
// before it parses its own; both make --version name Gridloom's release.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_TOOLS_COMMON_HELP_H
#define GRIDLOOM_TOOLS_COMMON_HELP_H

#include "mlir/Support/LLVM.h"

namespace mlir::grid {

/// Moves the options registered so far, except `shown`, to --help-hidden.
void hideLibraryOptions(ArrayRef<StringRef> shown);

/// Removes the options registered so far, apart from --help and --version, so
/// that they are neither accepted, listed, nor offered for misspellings.
void removeLibraryOptions();

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_COMMON_HELP_H

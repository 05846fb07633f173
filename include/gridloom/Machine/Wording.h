//===- Wording.h - Phrases for messages -------------------------*- C++ -*-===//

#ifndef GRIDLOOM_MACHINE_WORDING_H
#define GRIDLOOM_MACHINE_WORDING_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace mlir::grid {

/// With "or" as the `conjunction`: "a", "a or b", or "a, b or c".
template <typename Range>
std::string listInWords(const Range &items, StringRef conjunction) {
  std::string list;
  for (auto [index, item] : llvm::enumerate(items)) {
    if (index > 0)
      list += index + 1 == llvm::range_size(items)
                  ? " " + conjunction.str() + " "
                  : ", ";
    list += item;
  }
  return list;
}

} // namespace mlir::grid

#endif // GRIDLOOM_MACHINE_WORDING_H

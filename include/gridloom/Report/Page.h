//===- Page.h - Self-contained HTML pages -----------------------*- C++ -*-===//

#ifndef GRIDLOOM_REPORT_PAGE_H
#define GRIDLOOM_REPORT_PAGE_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/JSON.h"

namespace mlir::grid {

/// Replaces what is not UTF-8. Names and files may hold any bytes, and JSON may
/// not.
std::string toUtf8(StringRef bytes);

/// Prints a page that needs no other file and may load none. `view` names the
/// files in lib/Report/Page that draw it: the module VIEW.js, which brings the
/// modules that it imports as "gridloom/NAME.js", each with its styles in
/// NAME.css. The module gets `data` from `readData`. Both `title` and `data`
/// may hold any text.
void printPage(raw_ostream &os, StringRef title, StringRef view,
               const llvm::json::Value &data);

} // namespace mlir::grid

#endif // GRIDLOOM_REPORT_PAGE_H

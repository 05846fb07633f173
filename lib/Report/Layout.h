//===- Layout.h - What the reports of both machines share -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REPORT_LAYOUT_H
#define GRIDLOOM_LIB_REPORT_LAYOUT_H

#include "gridloom/Report/Page.h"
#include "gridloom/Report/Report.h"

#include "llvm/Support/JSON.h"

namespace mlir::grid {

inline constexpr size_t kColumns = 100;

using Lines = SmallVector<std::string>;

/// Cuts `text` to `width` columns, and blanks what a terminal would act on.
std::string fit(StringRef text, size_t width);

/// Breaks `text` at spaces into at most `limit` lines, to the right of `label`.
Lines wrap(StringRef label, StringRef text, size_t limit);

void printLines(raw_ostream &os, const Lines &lines);

/// Prints the fields of an object.
void printReport(llvm::json::OStream &out, const Report &report);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REPORT_LAYOUT_H

//===- Listings.h - The source and the mapped loops, as lines ---*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REPORT_RUN_LISTINGS_H
#define GRIDLOOM_LIB_REPORT_RUN_LISTINGS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::grid {

/// Cuts `text` after `bytes`, with a mark, and replaces what is not UTF-8.
std::string shorten(StringRef text, size_t bytes);

/// The lines of `input`, or null for bytecode and for a model, which has no
/// text. A file that is too long is listed from `function` on.
llvm::json::Value listSource(llvm::MemoryBufferRef input,
                             func::FuncOp function);

/// The lines of `function` as it is now, and for each the line of the file
/// `input` that it comes from, or 0.
llvm::json::Value listLoops(func::FuncOp function, StringRef input);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REPORT_RUN_LISTINGS_H

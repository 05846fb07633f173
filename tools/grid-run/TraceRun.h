//===- TraceRun.h - Prices a trace on a machine -----------------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_RUN_TRACERUN_H
#define GRIDLOOM_TOOLS_GRID_RUN_TRACERUN_H

#include "Options.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::grid {

inline bool isTrace(StringRef path) {
  return path.ends_with_insensitive(".csv");
}

/// Prints the cost of the trace in the main file of `sources`, or an error.
LogicalResult runTrace(const llvm::SourceMgr &sources,
                       const RunOptions &options, raw_ostream &os,
                       raw_ostream &errors);

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_RUN_TRACERUN_H

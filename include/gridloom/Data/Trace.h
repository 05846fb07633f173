//===- Trace.h - Traces that users bring ------------------------*- C++ -*-===//

#ifndef GRIDLOOM_DATA_TRACE_H
#define GRIDLOOM_DATA_TRACE_H

#include "gridloom/Machine/Geometry.h"
#include "llvm/Support/SourceMgr.h"

#include <vector>

namespace mlir::grid {

/// A message, or one processor's work in a round.
struct TraceRow {
  int64_t round = 0;
  Point source;
  Point dest;
  int64_t words = 0;
  int64_t ops = 0;
  /// A number or a name. Empty for the network with the fewest hops.
  StringRef network;
  SMLoc location;
};

/// Reads CSV with the columns of docs/grid-run.md, in any order, as a
/// spreadsheet may have saved it. The rows point into `text`. An error goes to
/// `refuse`, with its location in `text`.
FailureOr<std::vector<TraceRow>>
readTrace(StringRef text, function_ref<void(SMLoc, const Twine &)> refuse);

} // namespace mlir::grid

#endif // GRIDLOOM_DATA_TRACE_H

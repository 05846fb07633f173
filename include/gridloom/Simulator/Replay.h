//===- Replay.h - The cost of a trace ---------------------------*- C++ -*-===//

#ifndef GRIDLOOM_SIMULATOR_REPLAY_H
#define GRIDLOOM_SIMULATOR_REPLAY_H

#include "gridloom/Data/Trace.h"
#include "gridloom/Machine/Description.h"
#include "gridloom/Machine/Figures.h"

namespace mlir::grid {

/// Computes the figures of a trace with the simulator's clocks. Its words have
/// the machine's word size. A row that is impossible on the machine is reported
/// to `refuse`.
FailureOr<Figures> replay(ArrayRef<TraceRow> rows, const Description &machine,
                          function_ref<void(SMLoc, const Twine &)> refuse);

} // namespace mlir::grid

#endif // GRIDLOOM_SIMULATOR_REPLAY_H

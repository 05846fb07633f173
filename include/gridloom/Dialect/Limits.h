//===- Limits.h - Errors that a search may expect ---------------*- C++ -*-===//

#ifndef GRIDLOOM_DIALECT_LIMITS_H
#define GRIDLOOM_DIALECT_LIMITS_H

#include "mlir/IR/Diagnostics.h"

namespace mlir::grid {

/// The most iterations, in all, of the loops around primitives.
inline constexpr int64_t kMaxUnrolled = 1024;

/// Handles the diagnostics of the thread that makes it, and leaves those of
/// other threads alone. Code that may run in a task must use no other handler.
class ThreadDiagnosticHandler : public ScopedDiagnosticHandler {
public:
  ThreadDiagnosticHandler(MLIRContext *context,
                          DiagnosticEngine::HandlerTy handler);
};

/// Emits an error which says that a valid program needs more than there is: of
/// memory, of work for an analysis, or of bits for a figure.
InFlightDiagnostic emitLimitError(Location location, const Twine &message = {});

/// Runs `attempt`, which is to `purpose`, and returns whether it succeeded. If
/// it exceeds a limit, the answer is false and nothing is reported. Any other
/// failure is reported and passed on, so that a bug cannot pass for a limit.
FailureOr<bool> tryWithinLimits(Location location, const Twine &purpose,
                                function_ref<LogicalResult()> attempt);

} // namespace mlir::grid

#endif // GRIDLOOM_DIALECT_LIMITS_H

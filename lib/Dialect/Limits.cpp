//===- Limits.cpp - Errors that a search may expect -----------------------===//

#include "gridloom/Dialect/Limits.h"

#include <thread>

namespace mlir::grid {

ThreadDiagnosticHandler::ThreadDiagnosticHandler(
    MLIRContext *context, DiagnosticEngine::HandlerTy handler)
    : ScopedDiagnosticHandler(context, [owner = std::this_thread::get_id(),
                                        handle = std::move(handler)](
                                           Diagnostic &each) mutable {
        return std::this_thread::get_id() == owner ? handle(each) : failure();
      }) {}

static constexpr StringLiteral kLimitTag = "grid.limit";

InFlightDiagnostic emitLimitError(Location location, const Twine &message) {
  InFlightDiagnostic error = emitError(location, message);
  error.getUnderlyingDiagnostic()->getMetadata().emplace_back(kLimitTag);
  return error;
}

static bool isLimitError(Diagnostic &error) {
  return llvm::any_of(error.getMetadata(), [](const DiagnosticArgument &tag) {
    return tag.getKind() ==
               DiagnosticArgument::DiagnosticArgumentKind::String &&
           tag.getAsString() == kLimitTag;
  });
}

FailureOr<bool> tryWithinLimits(Location location, const Twine &purpose,
                                function_ref<LogicalResult()> attempt) {
  bool exceedsLimit = false;
  bool hasOtherError = false;
  ThreadDiagnosticHandler sort(location.getContext(), [&](Diagnostic &each) {
    if (each.getSeverity() != DiagnosticSeverity::Error)
      return failure();
    if (isLimitError(each)) {
      exceedsLimit = true;
      return success();
    }
    hasOtherError = true;
    each.attachNote(location) << "while trying to " << purpose;
    return failure();
  });
  LogicalResult result = attempt();
  if (hasOtherError)
    return failure();
  if (failed(result) && !exceedsLimit)
    return emitError(location, "a step failed and gave no reason, which is a "
                               "bug in Gridloom");
  return succeeded(result);
}

} // namespace mlir::grid

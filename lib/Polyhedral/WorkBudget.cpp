//===- WorkBudget.cpp - Spent budgets, and isl's other errors -------------===//

#include "IslBridge.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

namespace {
/// How the work on a thread's sets stands.
struct WorkState {
  uint64_t done = 0;
  bool isSpent = false;
  /// The first error that no spent budget explains.
  std::optional<std::string> error;
};
} // namespace

static WorkState &getState() {
  thread_local WorkState state;
  return state;
}

/// isl does not give its count of operations out, but refuses to allocate once
/// that has reached the limit.
static bool isAtLimit(isl_ctx *context) {
  isl_val *probe = isl_val_zero(context);
  bool isRefused = probe == nullptr;
  isl_val_free(probe);
  return isRefused;
}

void IslBridge::collectError() {
  isl_ctx *context = getContext();
  if (isl_ctx_last_error(context) == isl_error_none)
    return;
  WorkState &state = getState();
  if (!state.isSpent && !state.error) {
    const char *message = isl_ctx_last_error_msg(context);
    const char *file = isl_ctx_last_error_file(context);
    int line = isl_ctx_last_error_line(context);
    // A call that runs out of operations may report another error as it
    // unwinds, so the count decides and not the kind of error.
    if (isAtLimit(context))
      state.isSpent = true;
    else
      state.error = llvm::formatv("{0} ({1}:{2})", StringRef(message),
                                  StringRef(file), line);
  }
  isl_ctx_reset_error(context);
}

void IslBridge::spendBudget() { getState().isSpent = true; }

/// Returns isl's count of operations, which bisection finds, and restarts it
/// under `limit`.
static uint64_t restartCount(uint64_t limit) {
  IslBridge::collectError();
  isl_ctx *context = IslBridge::getContext();
  uint64_t count = 0;
  for (uint64_t bit = uint64_t{1} << 40; bit >= 64; bit /= 2) {
    isl_ctx_set_max_operations(context, count + bit);
    count += isAtLimit(context) ? bit : 0;
  }
  getState().done += count;
  isl_ctx_reset_error(context);
  isl_ctx_reset_operations(context);
  isl_ctx_set_max_operations(context, limit);
  return count;
}

WorkBudget::WorkBudget(uint64_t operations) {
  uint64_t outer = isl_ctx_get_max_operations(IslBridge::getContext());
  uint64_t used = restartCount(operations);
  outerSpent = std::exchange(getState().isSpent, false);
  // To isl, a limit of 0 is none.
  if (outer > 0)
    outerOperationsLeft = used < outer && !outerSpent ? outer - used : 1;
}

WorkBudget::~WorkBudget() {
  restartCount(outerOperationsLeft);
  getState().isSpent = outerSpent;
}

uint64_t WorkBudget::getWorkDone() { return getState().done; }

bool WorkBudget::isSpent() {
  IslBridge::collectError();
  return getState().isSpent || getState().error;
}

LogicalResult reportSetErrors(Location location,
                              function_ref<LogicalResult()> work) {
  auto hasError = [] {
    IslBridge::collectError();
    return getState().error.has_value();
  };
  {
    ScopedDiagnosticHandler dropConsequences(
        location.getContext(),
        [&](Diagnostic &) { return success(hasError()); });
    LogicalResult result = work();
    if (!hasError())
      return result;
  }
  return emitError(location, "isl refused a call, which is a bug in Gridloom: ")
         << std::exchange(getState().error, std::nullopt).value_or("");
}

} // namespace mlir::grid

//===- SetContext.cpp - Where sets live -----------------------------------===//

#include "gridloom/Polyhedral/SetContext.h"

#include "SetEngine.h"

#include "gridloom/Dialect/Limits.h"

#include "llvm/Support/ThreadPool.h"

#include <atomic>

namespace mlir::grid {

/// The engine of the innermost scope.
static thread_local SetEngine *scopedEngine = nullptr;

SetEngine &SetEngine::getCurrent() {
  if (scopedEngine)
    return *scopedEngine;
  // A memo here could outlive the MLIRContext of its keys.
  thread_local SetEngine plain(/*maxMemoBytes=*/0);
  return plain;
}

SetContext::SetContext(size_t maxMemoBytes)
    : engine(std::make_unique<SetEngine>(maxMemoBytes)) {}

SetContext::~SetContext() = default;

bool SetContext::isInScope() { return scopedEngine != nullptr; }

uint64_t SetContext::getWorkDone() const { return engine->workDone; }

SetContext::Scope::Scope(SetContext &context)
    : outer(std::exchange(scopedEngine, context.engine.get())) {
  scopedEngine->enter();
}

SetContext::Scope::~Scope() {
  SetEngine *inner = std::exchange(scopedEngine, outer);
  inner->leave();
  // An error goes outward, to the nearest `reportSetErrors`.
  if (inner->error)
    SetEngine::getCurrent().error = std::exchange(inner->error, std::nullopt);
}

WorkBudget::WorkBudget(uint64_t operations)
    : engine(SetEngine::getCurrent()),
      outer(std::exchange(engine.budget, {operations, false})) {}

WorkBudget::~WorkBudget() { engine.budget = outer; }

bool WorkBudget::isSpent() {
  const SetEngine &current = SetEngine::getCurrent();
  return current.budget.isSpent || current.error;
}

LogicalResult reportSetErrors(Location location,
                              function_ref<LogicalResult()> work) {
  std::optional<std::string> &error = SetEngine::getCurrent().error;
  {
    ThreadDiagnosticHandler dropConsequences(
        location.getContext(), [&](Diagnostic &) {
          return success(error || SetEngine::getCurrent().error);
        });
    LogicalResult result = work();
    if (!error)
      return result;
  }
  return emitError(location, "isl refused a call, which is a bug in Gridloom: ")
         << std::exchange(error, std::nullopt).value_or("");
}

namespace {
struct TaskOutcome {
  std::vector<Diagnostic> diagnostics;
  bool hasFailed = false;
};
} // namespace

static TaskOutcome runTask(MLIRContext *context,
                           function_ref<LogicalResult()> task) {
  TaskOutcome outcome;
  ThreadDiagnosticHandler keep(context, [&](Diagnostic &each) {
    outcome.diagnostics.push_back(std::move(each));
    return success();
  });
  SetContext sets;
  SetContext::Scope scope(sets);
  outcome.hasFailed = failed(reportSetErrors(UnknownLoc::get(context), task));
  return outcome;
}

/// MLIR's `failableParallelForEach` stops at a failure, so what has run by then
/// depends on timing.
LogicalResult runTasks(MLIRContext *context, size_t count,
                       function_ref<LogicalResult(size_t)> task) {
  std::vector<TaskOutcome> outcomes(count);
  std::atomic<size_t> next = 0;
  auto work = [&] {
    for (size_t index = next++; index < count; index = next++)
      outcomes[index] = runTask(context, [&] { return task(index); });
  };
  if (size_t numWorkers = std::min<size_t>(count, context->getNumThreads());
      numWorkers > 1) {
    llvm::ThreadPoolTaskGroup workers(context->getThreadPool());
    for (size_t k = 0; k < numWorkers; ++k)
      workers.async(work);
    workers.wait();
  } else {
    work();
  }
  for (TaskOutcome &outcome : outcomes) {
    for (Diagnostic &each : outcome.diagnostics)
      context->getDiagEngine().emit(std::move(each));
    if (outcome.hasFailed)
      return failure();
  }
  return success();
}

} // namespace mlir::grid

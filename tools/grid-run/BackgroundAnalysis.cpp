//===- BackgroundAnalysis.cpp - The analysis beside the simulation --------===//

#include "BackgroundAnalysis.h"

#include "llvm/Support/ThreadPool.h"

namespace mlir::grid {

BackgroundAnalysis::BackgroundAnalysis(func::FuncOp function)
    : copy(function->getParentOfType<ModuleOp>().clone()),
      handler(function.getContext(),
              [this](Diagnostic &diagnostic) { return route(diagnostic); }) {
  auto copied = copy->lookupSymbol<func::FuncOp>(function.getName());
  task = function.getContext()->getThreadPool().async([this, copied] {
    cost = analyzeCost(copied, breakdown);
    isFailed = failed(cost);
  });
}

// The engine calls its handlers under a lock.
LogicalResult BackgroundAnalysis::route(Diagnostic &diagnostic) {
  if (state != State::Running)
    return success(state == State::Muting);
  (std::this_thread::get_id() == caller ? callers : own)
      .push_back(std::move(diagnostic));
  return success();
}

void BackgroundAnalysis::finish() {
  task.wait();
  if (state != State::Running)
    return;
  state = State::Finished;
  if (!hasFailed())
    llvm::move(callers, std::back_inserter(own));
  for (Diagnostic &diagnostic : own)
    copy->getContext()->getDiagEngine().emit(std::move(diagnostic));
  if (hasFailed())
    state = State::Muting;
}

FailureOr<Cost> BackgroundAnalysis::wait(Breakdown &result) {
  finish();
  result = std::move(breakdown);
  return std::move(cost);
}

} // namespace mlir::grid

//===- BackgroundAnalysis.h - The analysis beside the simulation *- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_RUN_BACKGROUNDANALYSIS_H
#define GRIDLOOM_TOOLS_GRID_RUN_BACKGROUNDANALYSIS_H

#include "gridloom/Analysis/Breakdown.h"
#include "gridloom/Analysis/Cost.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"

#include <future>
#include <thread>

namespace mlir::grid {

/// Analyses the cost of a function on a thread of its context's pool. The user
/// sees what they would if it had run first: its diagnostics, and the caller's
/// only if it succeeds.
class BackgroundAnalysis {
public:
  explicit BackgroundAnalysis(func::FuncOp function);
  BackgroundAnalysis(const BackgroundAnalysis &) = delete;
  BackgroundAnalysis &operator=(const BackgroundAnalysis &) = delete;
  ~BackgroundAnalysis() { finish(); }

  /// Does not wait.
  bool hasFailed() const { return isFailed.load(std::memory_order_relaxed); }
  /// Call this at most once.
  FailureOr<Cost> wait(Breakdown &result);

private:
  /// Diagnostics are held back, pass, or are dropped.
  enum class State : uint8_t { Running, Finished, Muting };

  LogicalResult route(Diagnostic &diagnostic);
  /// Waits, and emits the diagnostics that were held back.
  void finish();

  /// Even readers of IR write to it, as when they clone or order ops.
  OwningOpRef<ModuleOp> copy;
  FailureOr<Cost> cost;
  Breakdown breakdown;
  std::atomic<bool> isFailed = false;

  std::thread::id caller = std::this_thread::get_id();
  std::vector<Diagnostic> own;
  std::vector<Diagnostic> callers;
  State state = State::Running;
  ScopedDiagnosticHandler handler;
  std::shared_future<void> task;
};

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_RUN_BACKGROUNDANALYSIS_H

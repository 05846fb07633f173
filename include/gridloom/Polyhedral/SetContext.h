//===- SetContext.h - Where sets live ---------------------------*- C++ -*-===//

#ifndef GRIDLOOM_POLYHEDRAL_SETCONTEXT_H
#define GRIDLOOM_POLYHEDRAL_SETCONTEXT_H

#include "mlir/IR/MLIRContext.h"

#include <memory>

namespace mlir::grid {

class SetEngine;

/// An isl context, its `WorkBudget`s, and a memo of the operations on its sets.
/// Equal nests ask the same questions in the same order, so all but the first
/// get their answers from the memo.
///
/// One thread uses a context at a time, and destroying a set counts as a use.
/// Operations on a set are valid only while its context is the current one. isl
/// simplifies its operands in place, so the form of a result can depend on what
/// the context did before. Give it the same work on every run.
class SetContext {
public:
  /// A memo that grows past `maxMemoBytes` is dropped.
  explicit SetContext(size_t maxMemoBytes);
  SetContext() : SetContext(size_t{48} << 20) {}
  SetContext(const SetContext &) = delete;
  SetContext &operator=(const SetContext &) = delete;
  ~SetContext();

  /// Makes a context the thread's current one. Scopes nest, and outside them a
  /// thread has a context without a memo. When the last scope of a context
  /// ends, a large memo is dropped, so idle contexts take little memory.
  class Scope {
  public:
    explicit Scope(SetContext &context);
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
    ~Scope();

  private:
    SetEngine *outer;
  };

  static bool isInScope();

  /// The operations that isl has really run. An answer from the memo adds none,
  /// but takes from the budget in force what it cost the first time.
  uint64_t getWorkDone() const;

private:
  std::unique_ptr<SetEngine> engine;
};

/// Runs tasks 0 to `count - 1` on the threads of `context`, each in a new
/// `SetContext`. Nothing depends on the number of threads: all tasks run, and
/// their diagnostics come out in order, up to those of the first that fails.
LogicalResult runTasks(MLIRContext *context, size_t count,
                       function_ref<LogicalResult(size_t)> task);

} // namespace mlir::grid

#endif // GRIDLOOM_POLYHEDRAL_SETCONTEXT_H

//===- ThreadPool.h - The threads of a simulation ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_THREADPOOL_H
#define GRIDLOOM_LIB_SIMULATOR_THREADPOOL_H

#include "llvm/Support/ThreadPool.h"

#include <atomic>

namespace mlir::grid {

/// Shares loops between the calling thread and helpers. Waking a thread takes
/// as long as many a round, so a helper polls for a while before it sleeps, and
/// no loop waits for a helper that has not joined it.
class ThreadPool {
public:
  explicit ThreadPool(unsigned size)
      : size(size),
        threads(llvm::hardware_concurrency(std::max(size, 2U) - 1)) {}
  ThreadPool(const ThreadPool &) = delete;
  ThreadPool &operator=(const ThreadPool &) = delete;
  ~ThreadPool() { isClosed = true; }

  /// Calls `task` with each number below `count`. Threads take the numbers in
  /// order as they become free. The caller's thread does `beside` first.
  void forEach(size_t count, llvm::function_ref<void(size_t)> task,
               llvm::function_ref<void()> beside = nullptr);

  /// Alternates. A pass over memory that starts where the last one ended finds
  /// that end in the cache.
  bool turnAround() { return isBackward = !isBackward; }

  const unsigned size;

private:
  struct Loop;

  void help();

  std::atomic<Loop *> running = nullptr;
  /// The helpers that poll, and those of them that may be using `running`.
  std::atomic<unsigned> numAwake = 0;
  std::atomic<unsigned> numInside = 0;
  std::atomic<bool> isClosed = false;
  bool isBackward = false;
  /// Comes last, since its destructor waits for the helpers.
  llvm::DefaultThreadPool threads;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_THREADPOOL_H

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
      : size(size), isAwake(size),
        threads(llvm::hardware_concurrency(std::max(size, 2U) - 1)) {}
  ThreadPool(const ThreadPool &) = delete;
  ThreadPool &operator=(const ThreadPool &) = delete;
  ~ThreadPool() { isClosed = true; }

  /// Calls `task` with each number below `count`. The caller's thread does
  /// `beside` first.
  ///
  /// Numbers stand for places in memory. So that it finds them in its cache,
  /// each thread has its own range of them, and walks that in the opposite
  /// direction from last time. It then helps with the ranges of the others.
  void forEach(size_t count, llvm::function_ref<void(size_t)> task,
               llvm::function_ref<void()> beside = nullptr);

  const unsigned size;

private:
  struct Loop;

  void help(unsigned number);

  std::atomic<Loop *> running = nullptr;
  /// Whether each thread is polling. The caller's has number 0.
  std::vector<std::atomic<bool>> isAwake;
  /// The helpers that may be using `running`.
  std::atomic<unsigned> numInside = 0;
  std::atomic<bool> isClosed = false;
  bool isBackward = false;
  /// Comes last, since its destructor waits for the helpers.
  llvm::DefaultThreadPool threads;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_THREADPOOL_H

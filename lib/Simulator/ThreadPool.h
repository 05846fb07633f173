//===- ThreadPool.h - The threads of a simulation ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_THREADPOOL_H
#define GRIDLOOM_LIB_SIMULATOR_THREADPOOL_H

#include "llvm/Support/ThreadPool.h"

namespace mlir::grid {

class ThreadPool {
public:
  explicit ThreadPool(unsigned size)
      : size(size),
        threads(llvm::hardware_concurrency(std::max(size, 2U) - 1)) {}

  /// Calls `task` with each number below `count`, concurrently. Threads start
  /// only when they are first needed.
  void run(unsigned count, llvm::function_ref<void(unsigned)> task) {
    for (unsigned number = 1; number < count; ++number)
      threads.async(task, number);
    task(0);
    if (count > 1)
      threads.wait();
  }

  const unsigned size;

private:
  llvm::DefaultThreadPool threads;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_THREADPOOL_H

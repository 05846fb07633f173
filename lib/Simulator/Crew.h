//===- Crew.h - The threads of a simulation ---------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_CREW_H
#define GRIDLOOM_LIB_SIMULATOR_CREW_H

#include "llvm/Support/ThreadPool.h"

namespace mlir::grid {

class Crew {
public:
  explicit Crew(unsigned size)
      : size(size), pool(llvm::hardware_concurrency(std::max(size, 2U) - 1)) {}

  /// Calls `task` with each number below `count`, side by side. Threads start
  /// only when they are first needed.
  void run(unsigned count, llvm::function_ref<void(unsigned)> task) {
    for (unsigned number = 1; number < count; ++number)
      pool.async(task, number);
    task(0);
    if (count > 1)
      pool.wait();
  }

  const unsigned size;

private:
  llvm::DefaultThreadPool pool;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_CREW_H

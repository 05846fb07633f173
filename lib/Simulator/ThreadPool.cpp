//===- ThreadPool.cpp - The threads of a simulation -----------------------===//

#include "ThreadPool.h"

#include <chrono>
#include <thread>

namespace mlir::grid {

struct ThreadPool::Loop {
  /// Returns whether any number was left.
  bool work() {
    bool hasWorked = false;
    for (size_t k = next++; k < count; k = next++) {
      task(k);
      hasWorked = true;
    }
    return hasWorked;
  }

  size_t count;
  llvm::function_ref<void(size_t)> task;
  std::atomic<size_t> next = 0;
};

void ThreadPool::help() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPatience(2);
  Clock::time_point lastWork = Clock::now();
  while (!isClosed && Clock::now() - lastWork < kPatience) {
    if (running) {
      ++numInside;
      if (Loop *loop = running; loop && loop->work())
        lastWork = Clock::now();
      --numInside;
    }
    std::this_thread::yield();
  }
  --numAwake;
}

void ThreadPool::forEach(size_t count, llvm::function_ref<void(size_t)> task,
                         llvm::function_ref<void()> beside) {
  Loop loop{count, task};
  running = &loop;
  for (size_t awake = numAwake; awake < std::min<size_t>(size - 1, count);
       ++awake) {
    ++numAwake;
    threads.async([this] { help(); });
  }
  if (beside)
    beside();
  loop.work();
  running = nullptr;
  while (numInside > 0)
    std::this_thread::yield();
}

} // namespace mlir::grid

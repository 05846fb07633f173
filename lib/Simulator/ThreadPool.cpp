//===- ThreadPool.cpp - The threads of a simulation -----------------------===//

#include "ThreadPool.h"

#include "llvm/ADT/Sequence.h"

#include <chrono>
#include <thread>

namespace mlir::grid {

struct ThreadPool::Loop {
  struct alignas(64) Range {
    std::atomic<size_t> taken = 0;
  };

  /// Returns whether any number was left.
  bool work(unsigned number) {
    bool hasWorked = false;
    for (size_t turn : llvm::seq(ranges.size())) {
      size_t owner = (number + turn) % ranges.size();
      size_t first = count * owner / ranges.size();
      size_t end = count * (owner + 1) / ranges.size();
      std::atomic<size_t> &taken = ranges[owner].taken;
      for (size_t k = taken++; k < end - first; k = taken++) {
        task(isBackward ? end - 1 - k : first + k);
        hasWorked = true;
      }
    }
    return hasWorked;
  }

  size_t count;
  llvm::function_ref<void(size_t)> task;
  bool isBackward;
  std::vector<Range> ranges;
};

void ThreadPool::help(unsigned number) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPatience(2);
  Clock::time_point lastWork = Clock::now();
  while (!isClosed && Clock::now() - lastWork < kPatience) {
    if (running) {
      ++numInside;
      if (Loop *loop = running; loop && loop->work(number))
        lastWork = Clock::now();
      --numInside;
    }
    std::this_thread::yield();
  }
  isAwake[number] = false;
}

void ThreadPool::forEach(size_t count, llvm::function_ref<void(size_t)> task,
                         llvm::function_ref<void()> beside) {
  isBackward = !isBackward;
  Loop loop{count, task, isBackward, std::vector<Loop::Range>(size)};
  running = &loop;
  for (unsigned number = 1; number < size && number <= count; ++number)
    if (!isAwake[number].exchange(true))
      threads.async([this, number] { help(number); });
  if (beside)
    beside();
  loop.work(0);
  running = nullptr;
  while (numInside > 0)
    std::this_thread::yield();
}

} // namespace mlir::grid

//===- StatusLine.h - What a long run is doing ------------------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_COMMON_STATUSLINE_H
#define GRIDLOOM_TOOLS_COMMON_STATUSLINE_H

#include "Interrupts.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace mlir::grid {

/// A progress line on standard error, if that is a terminal. It appears after
/// one second, and a thread updates it while the caller is busy.
class StatusLine {
public:
  explicit StatusLine(StringRef tool);
  StatusLine(const StatusLine &) = delete;
  StatusLine &operator=(const StatusLine &) = delete;
  ~StatusLine() { close(); }

  /// Replaces the text, and drops the count. There is no line without a text.
  void set(const Twine &newText);
  /// Follows the text with a number. This is cheap enough for an inner loop.
  void setCount(int64_t number) {
    count.store(number, std::memory_order_relaxed);
  }
  /// Keeps the line out of the way of what `print` writes.
  void suspend(function_ref<void()> print);
  /// Erases the line for good.
  void close();

private:
  using Clock = std::chrono::steady_clock;
  static constexpr int64_t kNoCount = -1;

  void tick();
  /// These two need `mutex`.
  void draw();
  void erase();
  void eraseOnInterrupt();

  std::string tool;
  Clock::time_point start = Clock::now();
  std::atomic<int64_t> count = kNoCount;

  std::mutex mutex;
  std::string text;
  /// What the terminal shows.
  std::string shown;
  bool isOpen;
  std::condition_variable closed;

  /// Held only while writing, since a signal handler cannot wait for `mutex`.
  std::atomic_flag isWriting;
  std::optional<InterruptCleanup> cleanup;
  std::thread ticker;
};

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_COMMON_STATUSLINE_H

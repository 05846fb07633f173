//===- StatusLine.cpp - What a long run is doing --------------------------===//

#include "StatusLine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

#include <unistd.h>

using namespace std::chrono_literals;

namespace mlir::grid {

constexpr auto kDelay = 1s;
constexpr auto kPeriod = 100ms;
constexpr StringLiteral kErase = "\r\033[K";

static bool canErase() {
  return llvm::errs().is_displayed() &&
         llvm::sys::Process::GetEnv("TERM") != "dumb";
}

/// A job in the background would draw over the shell's prompt.
static bool isInBackground() {
  pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

StatusLine::StatusLine(StringRef tool) : tool(tool), isOpen(canErase()) {
  if (!isOpen)
    return;
  InterruptGuard guard;
  cleanup.emplace([this] { eraseOnInterrupt(); });
  ticker = std::thread([this] { tick(); });
}

void StatusLine::set(const Twine &newText) {
  std::scoped_lock lock(mutex);
  text = newText.str();
  // It may hold a file's name, which must not move the cursor.
  std::ranges::replace_if(
      text, [](char c) { return llvm::isASCII(c) && !llvm::isPrint(c); }, '?');
  count = kNoCount;
  draw();
}

void StatusLine::suspend(function_ref<void()> print) {
  std::scoped_lock lock(mutex);
  erase();
  print();
}

void StatusLine::close() {
  suspend([&] { isOpen = false; });
  closed.notify_one();
  if (ticker.joinable())
    ticker.join();
}

void StatusLine::tick() {
  std::unique_lock lock(mutex);
  while (!closed.wait_for(lock, kPeriod, [&] { return !isOpen; }))
    draw();
}

void StatusLine::draw() {
  Clock::duration elapsed = Clock::now() - start;
  if (!isOpen || text.empty() || elapsed < kDelay || isInBackground())
    return;
  int64_t number = count;
  // A line that wrapped could not be erased, so wrapping is off meanwhile.
  std::string line = llvm::formatv(
      "{0}\033[?7l{1}: {2}{3} ({4} s)\033[?7h", kErase, tool, text,
      number == kNoCount ? "" : " " + std::to_string(number), elapsed / 1s);
  if (line == shown)
    return;
  InterruptGuard guard;
  if (isWriting.test_and_set())
    return;
  bool isWritten = tryWriteError(line);
  isWriting.clear();
  if (isWritten)
    shown = line;
}

void StatusLine::erase() {
  if (!shown.empty() && !isInBackground())
    llvm::errs() << kErase;
  shown.clear();
}

void StatusLine::eraseOnInterrupt() {
  // Wait for the ticker's write to end, and keep the flag so that none follows.
  while (isWriting.test_and_set()) {
  }
  // Erase even if no line is shown, to remove the terminal's echo of Ctrl-C.
  if (!isInBackground())
    tryWriteError(kErase);
}

} // namespace mlir::grid

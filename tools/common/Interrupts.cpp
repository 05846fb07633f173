//===- Interrupts.cpp - Ctrl-C, SIGTERM and SIGHUP ------------------------===//

#include "Interrupts.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/PrettyStackTrace.h"

#include <array>
#include <atomic>
#include <poll.h>
#include <unistd.h>

namespace mlir::grid {

constexpr std::array kInterrupts = {SIGHUP, SIGINT, SIGTERM};

static StringRef toolName;
static std::atomic<const InterruptCleanup *> innermost = nullptr;
static std::atomic<bool> isDeferring = false;
static std::atomic<int> deferred = 0;

static sigset_t toSet(ArrayRef<int> numbers) {
  sigset_t set;
  sigemptyset(&set);
  for (int number : numbers)
    sigaddset(&set, number);
  return set;
}

static bool isIgnored(int number) {
  struct sigaction action = {};
  sigaction(number, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

[[noreturn]] static void dieBy(int number) {
  std::signal(number, SIG_DFL);
  sigset_t set = toSet(number);
  pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
  std::raise(number);
  // Process 1 of a container is not killed by a signal that it raises.
  _exit(128 + number);
}

static void handleInterrupt(int number) {
  if (isDeferring) {
    deferred = number;
    return;
  }
  // Ctrl-C may have ended the reader of standard error too.
  std::signal(SIGPIPE, SIG_IGN);
  InterruptCleanup::runAll();
  if (tryWriteError(toolName))
    tryWriteError(": interrupted\n");
  dieBy(number);
}

static void setHandler(int number, void (*handler)(int), int flags) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_mask = toSet(kInterrupts);
  action.sa_flags = flags;
  sigaction(number, &action, nullptr);
}

InitTool::InitTool(StringLiteral name, int &argc, char **&argv) {
  InterruptGuard guard;
  toolName = name;
  // LLVM installs its handlers only once, and even for ignored signals. So note
  // which are ignored, let it install them, and then replace them.
  SmallVector<int> ignored = llvm::filter_to_vector(kInterrupts, isIgnored);
  init.emplace(argc, argv);
  llvm::setBugReportMsg("This is a bug in Gridloom. Please report it with the "
                        "input and the command.\n");
  // The handler does not return, so calls need no restarting. The thread
  // sanitizer runs a handler only between calls, and would restart a blocked
  // one for ever.
  for (int number : kInterrupts)
    setHandler(number,
               llvm::is_contained(ignored, number) ? SIG_IGN : handleInterrupt,
               /*flags=*/0);
}

InitTool::~InitTool() {
  if (deferred != 0)
    dieBy(deferred);
}

InterruptGuard::InterruptGuard() {
  sigset_t set = toSet(kInterrupts);
  pthread_sigmask(SIG_BLOCK, &set, &before);
}

InterruptGuard::~InterruptGuard() {
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

InterruptCleanup::InterruptCleanup(std::function<void()> action)
    : action(std::move(action)) {
  InterruptGuard guard;
  outer = innermost.exchange(this);
}

InterruptCleanup::~InterruptCleanup() {
  assert(innermost == this && "cleanups must nest");
  innermost = outer;
}

void InterruptCleanup::runAll() {
  for (const InterruptCleanup *each = innermost; each; each = each->outer)
    each->action();
}

void deferInterrupts() {
  InterruptGuard guard;
  isDeferring = true;
  for (int number : kInterrupts)
    if (!isIgnored(number))
      setHandler(number, handleInterrupt, SA_RESTART);
}

int getDeferredInterrupt() { return deferred; }

bool tryWriteError(StringRef text) {
  constexpr int kPatienceMs = 100;
  pollfd stream = {.fd = STDERR_FILENO, .events = POLLOUT};
  return poll(&stream, 1, kPatienceMs) == 1 && stream.revents == POLLOUT &&
         write(STDERR_FILENO, text.data(), text.size()) > 0;
}

} // namespace mlir::grid

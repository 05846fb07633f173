//===- Interrupts.h - Ctrl-C, SIGTERM and SIGHUP ----------------*- C++ -*-===//
//
// An interrupt runs the cleanups, prints a message, and ends the process with
// the same signal, so that the shell sees the cause. All of this happens in the
// signal handler, since isl and compiled kernels cannot be asked to stop.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_TOOLS_COMMON_INTERRUPTS_H
#define GRIDLOOM_TOOLS_COMMON_INTERRUPTS_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/InitLLVM.h"

#include <csignal>
#include <functional>
#include <optional>

namespace mlir::grid {

/// `InitLLVM`, with this handling of interrupts in place of LLVM's. A signal
/// that the process started out ignoring, as under nohup, stays ignored.
class InitTool {
public:
  InitTool(StringLiteral name, int &argc, char **&argv);
  /// Ends the process with the deferred signal, if there is one.
  ~InitTool();

private:
  std::optional<llvm::InitLLVM> init;
};

/// Blocks interrupts in its scope, so that a cleanup never sees a partial
/// update. A thread that starts in that scope blocks them permanently.
class InterruptGuard {
public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard &) = delete;
  InterruptGuard &operator=(const InterruptGuard &) = delete;
  ~InterruptGuard();

private:
  sigset_t before = {};
};

/// Registers `action` to run on an interrupt. It must be async-signal-safe.
/// Cleanups nest like scopes, and the innermost runs first.
class InterruptCleanup {
public:
  explicit InterruptCleanup(std::function<void()> action);
  InterruptCleanup(const InterruptCleanup &) = delete;
  InterruptCleanup &operator=(const InterruptCleanup &) = delete;
  ~InterruptCleanup();

  static void runAll();

private:
  std::function<void()> action;
  const InterruptCleanup *outer = nullptr;
};

/// From now on an interrupt is only recorded, for a tool that shuts down by
/// itself.
void deferInterrupts();
/// The signal that was recorded, or 0.
int getDeferredInterrupt();

/// Writes a short text to standard error, unless that would block, as on a
/// stopped terminal. Safe in a signal handler.
bool tryWriteError(StringRef text);

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_COMMON_INTERRUPTS_H

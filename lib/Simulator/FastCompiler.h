//===- FastCompiler.h - When rounds get their fast code ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_FASTCOMPILER_H
#define GRIDLOOM_LIB_SIMULATOR_FASTCOMPILER_H

#include "Emitter.h"

#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace mlir::grid {

/// Compiles rounds as fast code: those that have proved hot when they need it,
/// and those that look hot ahead of time, on a thread of its own.
class FastCompiler {
public:
  /// Sets each round's `opsUntilFast`. From now on, nothing else may add to
  /// `jit`.
  FastCompiler(Program program, Jit &jit);
  FastCompiler(const FastCompiler &) = delete;
  FastCompiler &operator=(const FastCompiler &) = delete;
  ~FastCompiler() { isStopped = true; }

  /// Returns once the round has its fast code.
  LogicalResult demand(Round &round);

private:
  void compile(Round &round);

  Program program;
  Jit &jit;
  /// Guards `jit` and `compiled`.
  std::mutex mutex;
  /// By the text of its LLVM IR.
  llvm::StringMap<Round::Code *> compiled;
  /// Held by a caller that waits for `mutex`, so that it goes next.
  std::mutex turnstile;
  std::atomic<bool> isStopped = false;
  /// Comes last, since its destructor waits for the thread.
  llvm::DefaultThreadPool ahead{llvm::hardware_concurrency(1)};
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_FASTCOMPILER_H

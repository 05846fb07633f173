//===- Options.h - The command line of grid-run -----------------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_RUN_OPTIONS_H
#define GRIDLOOM_TOOLS_GRID_RUN_OPTIONS_H

#include "gridloom/Passes/Pipeline.h"
#include "gridloom/Simulator/Communicator.h"

#include <string>

namespace mlir::grid {

/// What `--arg=KEY=VALUE` says.
struct GivenArgument {
  /// A number, an identifier or a name.
  std::string key;
  std::string value;
};

struct RunOptions {
  /// Whether the run needs the contents of large constants.
  bool needsData() const {
    return simulate || compare || !emit.empty() || !emitC.empty() ||
           (compile.machine && compile.machine->isSingleCore);
  }

  /// What to print in place of a run, if anything.
  std::string answer;
  std::string input;
  /// What to check against in place of the input, if anything.
  std::string source;
  std::string entry;
  CompileOptions compile;
  SmallVector<GivenArgument> arguments;
  bool check = true;
  bool simulate = true;
  unsigned threads = 1;
  /// Null for a process on its own.
  Communicator *communicator = nullptr;
  bool json = false;
  /// Whether to run on a single core as well as on the grid.
  bool compare = false;
  /// Paths, each empty if that output is not wanted.
  std::string outputDirectory;
  std::string trace;
  std::string timeline;
  std::string html;
  std::string emit;
  std::string emitC;
};

/// Exits for `--help`, and for a flag that is unknown or lacks its value.
llvm::Expected<RunOptions> parseOptions(int argc, char **argv);

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_RUN_OPTIONS_H

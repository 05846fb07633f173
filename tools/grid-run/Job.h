//===- Job.h - What a run does on any machine -------------------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_RUN_JOB_H
#define GRIDLOOM_TOOLS_GRID_RUN_JOB_H

#include "Options.h"
#include "Outputs.h"
#include "Reference.h"
#include "StatusLine.h"
#include "gridloom/Analysis/Agreement.h"
#include "gridloom/Report/CoreReport.h"
#include "gridloom/Simulator/Simulator.h"

namespace mlir::grid {

/// A specialised function, with the options and state of its run.
class Job {
public:
  Job(func::FuncOp function, const Arguments &arguments,
      const RunOptions &options, Outputs &outputs, StatusLine &status)
      : function(function), arguments(arguments), options(options),
        outputs(outputs), status(status) {}

  /// Copies the function for the check, unless it has no sequential run or
  /// `--source` is given.
  void keepReference();
  /// Loads the `--source` reference, checks that the arrays fit in memory, and
  /// claims their output files. These errors should come before a simulation.
  LogicalResult prepareArrays();
  /// Calls `simulate` with access to the arguments, and then checks and writes
  /// its results.
  LogicalResult
  execute(function_ref<LogicalResult(const ArgumentAccess &)> simulate);

  /// The inputs of the compiled function that hold seeded data.
  SeededData getSeededData();

  /// Turns a failure to write into a diagnostic.
  LogicalResult diagnose(llvm::Error error) {
    if (error)
      return function.emitError(llvm::toString(std::move(error)));
    return success();
  }

  /// Whether the analysis and the simulation agree. If not, reports how.
  template <typename Figures>
  bool agree(const Figures &analysis, const Figures &simulation) {
    return succeeded(checkAgreement(function.getLoc(), analysis, simulation));
  }

  func::FuncOp function;
  const Arguments &arguments;
  const RunOptions &options;
  Outputs &outputs;
  StatusLine &status;

  /// The module that `--source` names, or null.
  ModuleOp source;
  bool hasSeededConstants = false;

  Check check;
  /// Whether the values or the figures are wrong. The report is still printed.
  bool isWrong = false;

private:
  std::optional<ReferenceRun> reference;
  /// The file of each array argument that is to be written, by its number.
  std::map<unsigned, std::string> arrayPaths;
};

/// These compile the function, analyse it and simulate it. `input` is the text
/// that it was parsed from.
FailureOr<Report> runOnGrid(Job &job, llvm::MemoryBufferRef input);
FailureOr<CoreReport> runOnCore(Job &job);

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_RUN_JOB_H

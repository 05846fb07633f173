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

/// A specialised function, and what is wanted of it.
class Job {
public:
  Job(func::FuncOp function, const Arguments &arguments,
      const RunOptions &options, Outputs &outputs, StatusLine &status)
      : function(function), arguments(arguments), options(options),
        outputs(outputs), status(status) {}

  /// Keeps the function as it is now for the check, if it can be run in order
  /// and no source is named.
  void keepReference();
  /// Finds the reasons why a simulation would be in vain.
  LogicalResult prepareArrays();
  /// Lets `simulate` read the arguments, and checks and writes what it gives
  /// back.
  LogicalResult
  execute(function_ref<LogicalResult(const ArgumentAccess &)> simulate);

  /// What was made up of the compiled function's data.
  SeededData getSeededData();

  /// Turns a failure to write into a diagnostic.
  LogicalResult diagnose(llvm::Error error) {
    if (error)
      return function.emitError(llvm::toString(std::move(error)));
    return success();
  }

  /// Whether the figures of the two witnesses are the same. If not, says so.
  template <typename Figures>
  bool agree(const Figures &analysis, const Figures &simulation) {
    return succeeded(checkAgreement(function.getLoc(), analysis, simulation));
  }

  func::FuncOp function;
  const Arguments &arguments;
  const RunOptions &options;
  Outputs &outputs;
  StatusLine &status;

  /// That of `--source`, or null.
  ModuleOp source;
  bool hasSeededConstants = false;

  Check check;
  /// Whether the values or the figures are wrong, which still gives a report.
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

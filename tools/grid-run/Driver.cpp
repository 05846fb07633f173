//===- Driver.cpp - One run, from parsed IR to a report -------------------===//

#include "Driver.h"

#include "Job.h"
#include "gridloom/Frontend/SeededData.h"

namespace mlir::grid {

/// Commits the files, and prints the reports.
static LogicalResult finish(Job &job, raw_ostream &os, const auto &...reports) {
  if (failed(job.diagnose(job.outputs.commit())))
    return failure();
  job.status.close();
  if (job.options.json)
    printJson(os, reports...);
  else
    printText(os, reports...);
  return failure(job.isWrong);
}

/// Runs on both machines. Each gets the flags that apply to it, and its own
/// form of each algorithm. Only the grid's run writes files.
static LogicalResult compare(Job &job, llvm::MemoryBufferRef input,
                             raw_ostream &os) {
  const RunOptions &options = job.options;
  if (getStage(job.function) > Stage::Normal ||
      isForCore(job.function, options.compile))
    return job.function.emitError(
        "--compare needs a source, and a grid to set beside the single core; "
        "start from the source, and leave out --machine=single-core");
  RunOptions onCore{.check = options.check, .simulate = options.simulate};
  const SearchOptions &search = options.compile.search;
  onCore.compile.machine.emplace().isSingleCore = true;
  onCore.compile.search = {.reassociate = search.reassociate,
                           .effort = search.effort,
                           .algorithms = search.algorithms,
                           .steering = {.seed = search.steering.seed}};
  OwningOpRef<ModuleOp> copy =
      job.function->getParentOfType<ModuleOp>().clone();
  Job coreJob(copy->lookupSymbol<func::FuncOp>(job.function.getName()),
              job.arguments, onCore, job.outputs, job.status);
  coreJob.hasSeededConstants = job.hasSeededConstants;
  coreJob.function->removeAttr(GridDialect::kMachineAttr);
  FailureOr<CoreReport> single = runOnCore(coreJob);
  if (failed(single))
    return failure();

  RunOptions onGrid = options;
  llvm::erase_if(onGrid.compile.search.algorithms,
                 [](const NamedAlgorithm &named) { return named.isSerial; });
  for (NamedAlgorithm &named : onGrid.compile.search.algorithms)
    named.isForCore = false;
  Job gridJob(job.function, job.arguments, onGrid, job.outputs, job.status);
  gridJob.hasSeededConstants = job.hasSeededConstants;
  FailureOr<Report> grid = runOnGrid(gridJob, input);
  job.isWrong = coreJob.isWrong || gridJob.isWrong;
  return failure(failed(grid) || failed(finish(job, os, *grid, *single)));
}

LogicalResult run(ModuleOp module, ModuleOp source, llvm::MemoryBufferRef input,
                  const RunOptions &options, Outputs &outputs,
                  StatusLine &status, raw_ostream &os) {
  status.set("compiling");
  FailureOr<func::FuncOp> function = findEntry(module, options.entry);
  if (failed(function))
    return failure();
  removeUnused(module, *function);
  FailureOr<Arguments> arguments =
      Arguments::parse(*function, options.arguments, options.simulate);
  if (failed(arguments) || failed(specialize(*function, arguments->getFacts())))
    return failure();
  // Normalisation chooses the distributions of seeded data, but hand-written IR
  // of a later stage skips it.
  if (getStage(*function) != Stage::Source)
    chooseDistributions(*function);

  Job job(*function, *arguments, options, outputs, status);
  job.source = source;
  job.hasSeededConstants = fillElidedConstants(
      module, !options.needsData() && !isForCore(*function, options.compile));
  auto conclude = [&](const auto &report) {
    return failure(failed(report) || failed(finish(job, os, *report)));
  };
  if (options.communicator &&
      (options.compare || isForCore(*function, options.compile)))
    return function->emitError(
        "a single core has no processors to share; leave out mpirun");
  if (options.compare)
    return compare(job, input, os);
  return isForCore(*function, options.compile)
             ? conclude(runOnCore(job))
             : conclude(runOnGrid(job, input));
}

} // namespace mlir::grid

//===- GridRun.cpp - One run on a grid ------------------------------------===//

#include "BackgroundAnalysis.h"
#include "Job.h"

#include "gridloom/Frontend/Input.h"
#include "gridloom/Passes/Translate.h"
#include "gridloom/Report/RunPage.h"
#include "gridloom/Report/Timeline.h"
#include "gridloom/Report/Trace.h"
#include "gridloom/Simulator/Observer.h"
#include "gridloom/Simulator/Simulator.h"

namespace mlir::grid {
namespace {

class RoundCounter : public Observer {
public:
  /// `analysis` may be null. If it fails, the simulation is stopped.
  RoundCounter(StatusLine &status, const BackgroundAnalysis *analysis)
      : Observer(Detail::Rounds), status(status), analysis(analysis) {
    status.set("simulating round");
    status.setCount(0);
  }

  LogicalResult onRoundEnd(int64_t round, const Figures &figures) override {
    status.setCount(round + 1);
    return failure(analysis && analysis->hasFailed());
  }

private:
  StatusLine &status;
  const BackgroundAnalysis *analysis;
};

/// The steps of a run, in their order. Each adds to the report.
class GridRun {
public:
  GridRun(Job &job, llvm::MemoryBufferRef input)
      : job(job), function(job.function), input(input), options(job.options),
        outputs(job.outputs), status(job.status) {}

  FailureOr<Report> run();

private:
  LogicalResult compileProgram();
  LogicalResult emitProgram();
  LogicalResult analyze();
  LogicalResult analyzeAndSimulate();
  FailureOr<Figures> simulateObserved(const ArgumentAccess &access);
  LogicalResult writePage();

  Job &job;
  func::FuncOp function;
  llvm::MemoryBufferRef input;
  const RunOptions &options;
  Outputs &outputs;
  StatusLine &status;

  std::optional<RunPage> page;
  std::optional<BackgroundAnalysis> background;
  Report report;
};

} // namespace

LogicalResult GridRun::compileProgram() {
  job.keepReference();

  int64_t rounds = 0;
  auto countRound = [&] {
    status.set("searching, in round " + Twine(++rounds));
  };
  CompileOptions settings = options.compile;
  settings.search.onRound = countRound;
  MachineOp own = getMachine(function);
  Description machine = own ? own.getDescription() : Description();
  if (settings.machine)
    machine = settings.machine->machine;
  auto boundEnergy = [&] { report.reuse = ReuseBound(function, machine); };
  auto boundAll = [&] {
    boundEnergy();
    report.leastTraffic = report.reuse.getLeastTraffic();
  };
  settings.onUnmapped = boundAll;
  settings.search.onFolded = boundEnergy;
  // The statements are gone from Distributed IR, and the nests from messages.
  auto summarizeStatements = [&] {
    // A named matmul may do fewer operations than its nest.
    if (!function.getOps<MatmulOp>().empty())
      report.reuse = {};
    FailureOr<StoresSummary> stores = summarizeStores(function);
    if (succeeded(stores))
      report.stores = std::move(*stores);
    return LogicalResult(stores);
  };
  settings.onMapped = summarizeStatements;
  FailureOr<Ranking> ranking = compile(function, settings, Stage::Distributed);
  if (failed(ranking))
    return failure();
  status.set("lowering");
  report.ranking = std::move(*ranking);
  report.hasFront = options.compile.search.pareto;
  report.nests = summarizeNests(function);
  if (!options.html.empty())
    page.emplace(*cleanInput(input, *function.getContext()), function);
  if (failed(compile(function, CompileOptions())))
    return failure();

  report.function = function.getName();
  report.machine = getMachine(function).getDescription();
  report.memory = getMemory(function);
  report.memoryWords = countMemoryWords(function);
  report.objective = getObjective(function);
  return success();
}

LogicalResult GridRun::emitProgram() {
  auto module = function->getParentOfType<ModuleOp>();
  if (!options.emit.empty() &&
      failed(job.diagnose(outputs.write(
          options.emit, [&](raw_ostream &os) { printReadably(module, os); }))))
    return failure();
  if (options.emitC.empty())
    return success();
  llvm::Expected<raw_ostream &> os = outputs.open(options.emitC);
  if (!os)
    return job.diagnose(os.takeError());
  OwningOpRef<ModuleOp> copy = module.clone();
  return translateToC(*copy, function.getName(), *os);
}

LogicalResult GridRun::analyze() {
  status.set("analysing");
  FailureOr<Cost> cost = background ? background->wait(report.breakdown)
                                    : analyzeCost(function, report.breakdown);
  if (failed(cost))
    return failure();
  report.analysis = std::move(*cost);
  report.layers = summarizeLayers(function);
  report.arrays = summarizeArrays(function);
  return success();
}

FailureOr<Figures> GridRun::simulateObserved(const ArgumentAccess &access) {
  RoundCounter counter(status, background ? &*background : nullptr);
  SmallVector<Observer *> observers = {&counter};
  std::optional<TraceWriter> trace;
  if (!options.trace.empty()) {
    llvm::Expected<raw_ostream &> os = outputs.open(options.trace);
    if (!os)
      return job.diagnose(os.takeError());
    observers.push_back(&trace.emplace(*os));
  }
  std::optional<TimelineWriter> timeline;
  if (!options.timeline.empty()) {
    llvm::Expected<raw_ostream &> os = outputs.open(options.timeline);
    if (!os)
      return job.diagnose(os.takeError());
    observers.push_back(&timeline.emplace(*os, function));
  }
  if (page)
    observers.append(page->record(report.breakdown));

  FailureOr<Figures> figures = simulate(
      function, access, {observers, options.threads, options.communicator});
  if (timeline && succeeded(figures))
    for (const std::string &omission : timeline->describeOmissions())
      emitWarning(function.getLoc(), omission);
  return figures;
}

LogicalResult GridRun::writePage() {
  status.set("writing");
  return job.diagnose(outputs.write(
      options.html, [&](raw_ostream &os) { page->print(os, report); }));
}

LogicalResult GridRun::analyzeAndSimulate() {
  // Side by side, the two need the sum of their memories. That of the analysis
  // is some 500 bytes for each processor.
  constexpr int64_t kMaxProcessorsToOverlap = 1 << 16;
  // A page records the simulation by the ops of the breakdown, and ranks take
  // the cores already.
  if (options.simulate && options.threads > 1 && !page &&
      !options.communicator &&
      report.machine.grid.size() <= kMaxProcessorsToOverlap)
    background.emplace(function);
  else if (isLeader(options.communicator) && failed(analyze()))
    return failure();
  if (!options.simulate)
    return success();
  LogicalResult result = job.execute([&](const ArgumentAccess &access) {
    report.simulation = simulateObserved(access);
    return success((!background || succeeded(analyze())) && report.simulation);
  });
  background.reset();
  return result;
}

FailureOr<Report> GridRun::run() {
  if (failed(compileProgram()) || failed(emitProgram()) ||
      (options.simulate && failed(job.prepareArrays())) ||
      failed(analyzeAndSimulate()))
    return failure();
  if (report.simulation && std::holds_alternative<UnknownCost>(report.analysis))
    report.seeded = job.getSeededData();
  report.check = job.check;
  if (page && failed(writePage()))
    return failure();
  if (const auto *analysis = std::get_if<Figures>(&report.analysis);
      analysis && report.simulation && isLeader(options.communicator))
    job.isWrong |= !job.agree(*analysis, *report.simulation);
  return std::move(report);
}

FailureOr<Report> runOnGrid(Job &job, llvm::MemoryBufferRef input) {
  return GridRun(job, input).run();
}

} // namespace mlir::grid

//===- GridRun.cpp - One run on a grid ------------------------------------===//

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
  explicit RoundCounter(StatusLine &status)
      : Observer(Detail::Rounds), status(status) {
    status.set("simulating round");
    status.setCount(0);
  }

  LogicalResult onRoundEnd(int64_t round, const Figures &figures) override {
    status.setCount(round + 1);
    return success();
  }

private:
  StatusLine &status;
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
  FailureOr<Figures> simulateObserved(const ArgumentAccess &access);
  LogicalResult writePage();

  Job &job;
  func::FuncOp function;
  llvm::MemoryBufferRef input;
  const RunOptions &options;
  Outputs &outputs;
  StatusLine &status;

  std::optional<RunPage> page;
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
  FailureOr<Cost> cost = analyzeCost(function, report.breakdown);
  if (failed(cost))
    return failure();
  report.analysis = std::move(*cost);
  report.layers = summarizeLayers(function);
  report.arrays = summarizeArrays(function);
  return success();
}

FailureOr<Figures> GridRun::simulateObserved(const ArgumentAccess &access) {
  RoundCounter counter(status);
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

FailureOr<Report> GridRun::run() {
  auto simulate = [&](const ArgumentAccess &access) {
    report.simulation = simulateObserved(access);
    return success(report.simulation.has_value());
  };
  if (failed(compileProgram()) || failed(emitProgram()) ||
      (options.simulate && failed(job.prepareArrays())) ||
      (isLeader(options.communicator) && failed(analyze())) ||
      (options.simulate && failed(job.execute(simulate))))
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

//===- Simulator.cpp - Compiles and runs a message program ----------------===//

#include "gridloom/Simulator/Simulator.h"

#include "Arguments.h"
#include "FastCompiler.h"
#include "Homes.h"
#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

static std::string getPlainName(size_t number) {
  return "plain" + std::to_string(number);
}

/// Compiles the function and every round as plain code, and returns the driver.
static FailureOr<Round::Code *> compilePlain(func::FuncOp function,
                                             ArrayRef<HostArray> arguments,
                                             Program program, Jit &jit) {
  std::unique_ptr<llvm::Module> module = jit.createModule();
  Emitter(program, CodeKind::Plain, *module, "driver")
      .emitDriver(function, arguments);
  for (auto [k, round] : llvm::enumerate(program.runtime.getRounds()))
    Emitter(program, CodeKind::Plain, *module, getPlainName(k))
        .emitRound(round);
  if (failed(jit.add(std::move(module), Jit::Effort::Least)))
    return failure();
  for (auto [k, round] : llvm::enumerate(program.runtime.getRounds())) {
    round.plain = jit.lookup<Round::Code>(getPlainName(k)).value_or(nullptr);
    if (!round.plain)
      return failure();
  }
  return jit.lookup<Round::Code>("driver");
}

/// Runs the program from its start, and leaves the results in the homes.
static LogicalResult execute(func::FuncOp function,
                             const ArgumentAccess &access,
                             const ValueFacts &facts, Runtime &runtime) {
  SmallVector<HostArray> arguments;
  for (BlockArgument argument : function.getArguments()) {
    FailureOr<HostArray> scalar =
        access.read(argument, 0, isWordType(argument.getType()) ? 1 : 0);
    if (failed(scalar))
      return failure();
    arguments.push_back(std::move(*scalar));
  }

  FailureOr<std::unique_ptr<Jit>> created = Jit::create(function.getLoc());
  if (failed(created))
    return failure();
  Jit &jit = **created;
  FailureOr<ScalarOps> scalarOps =
      ScalarOps::convert(function, jit.getContext());
  if (failed(scalarOps))
    return failure();
  Program program{facts, *scalarOps, runtime};
  FailureOr<Round::Code *> driver =
      compilePlain(function, arguments, program, jit);
  if (failed(driver))
    return failure();

  FastCompiler compiler(program, jit);
  runtime.compileFast = [&](Round &round) { return compiler.demand(round); };
  if (failed(fillHomes(function, access, runtime.partition, runtime.memory,
                       runtime.pool)))
    return failure();
  if ((*driver)(0, 0, 0, nullptr, nullptr) != 0)
    return failure();
  // Another rank may have found a fault since the last exchange.
  Communicator *communicator = runtime.partition.communicator;
  return success(!communicator ||
                 succeeded(communicator->exchange(
                     std::vector<Communicator::Payload>(communicator->size))));
}

static LogicalResult writeResults(func::FuncOp function,
                                  const ArgumentAccess &access,
                                  const Runtime &runtime) {
  for (HomeOp home : function.getOps<HomeOp>()) {
    auto argument = dyn_cast<BlockArgument>(home.getArray());
    if (!argument)
      continue;
    FailureOr<HostArray> array =
        readHome(home, runtime.partition, runtime.memory);
    if (failed(array) || (runtime.partition.isFirstRank() &&
                          failed(access.write(argument, std::move(*array)))))
      return failure();
  }
  return success();
}

FailureOr<Figures> simulate(func::FuncOp function, const ArgumentAccess &access,
                            const SimulationOptions &options) {
  if (!getMachine(function))
    return emitError(function.getLoc())
           << "expected a message program, which names a 'grid.machine'; "
              "compile the function with --grid-map";
  if (failed(Emitter::verifyProgram(function)))
    return failure();
  if (options.communicator && hasStores(function))
    emitWarning(function.getLoc(),
                "any processor may read a store, so the "
                "first rank simulates them all; leave out mpirun");

  ValueFacts facts(function);
  auto runtime = std::make_unique<Runtime>(function, facts, options);
  if (failed(execute(function, access, facts, *runtime))) {
    if (!runtime->mustRestart)
      return failure();
    // Runs are deterministic, so a second one meets the same fault.
    std::optional<int64_t> faultingCall = runtime->faultingCall;
    runtime = std::make_unique<Runtime>(
        function, facts,
        SimulationOptions{.communicator = options.communicator});
    runtime->faultingCall = faultingCall;
    if (succeeded(execute(function, access, facts, *runtime)) ||
        runtime->mustRestart)
      emitError(function.getLoc(), "internal error: a fault of the optimised "
                                   "simulation did not recur");
    return failure();
  }
  const MemoryMeter &meter = runtime->memory.getMeter();
  if (failed(meter.checkCapacities()))
    return failure();
  runtime->profile.finish(function, runtime->ledger);
  if (access.write && failed(writeResults(function, access, *runtime)))
    return failure();
  Figures figures = runtime->ledger.getFigures();
  figures.peakMemory = meter.getPeakWords();
  figures.peakBytes = meter.getPeakBytes();
  return figures;
}

FailureOr<Figures> simulate(func::FuncOp function,
                            MutableArrayRef<HostArray> arguments,
                            ArrayRef<Observer *> observers) {
  if (failed(verifyArguments(function, arguments)))
    return failure();
  auto read = [&](BlockArgument argument, int64_t first, int64_t count) {
    return FailureOr<HostArray>(
        arguments[argument.getArgNumber()].slice(first, count));
  };
  auto write = [&](BlockArgument argument, HostArray array) {
    arguments[argument.getArgNumber()] = std::move(array);
    return success();
  };
  return simulate(function, {read, write}, {observers});
}

} // namespace mlir::grid

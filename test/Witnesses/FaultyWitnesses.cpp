//===- FaultyWitnesses.cpp - Witnesses that miscount on purpose -----------===//
//
// Each function stands in for a witness, calls it, and adds 1 to the figure
// that FAULTY_ANALYSIS or FAULTY_SIMULATION names. The linker knows them by the
// mangled names of `analyzeCost`, `simulate`, `core::analyze` and
// `core::simulate`, so those must follow any change of signature.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Analysis/Cost.h"
#include "gridloom/Simulator/Core.h"
#include "gridloom/Simulator/Simulator.h"
#include "gridloom/SingleCore/Cost.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Process.h"

#include <cstdlib>

namespace mlir::grid {

static int64_t *find(Figures &figures, StringRef name) {
  for (Traffic &traffic : figures.traffic) {
    std::string place = " of " + traffic.name + " in " +
                        (traffic.store.empty() ? "processor" : traffic.store);
    if (name == "reads" + place)
      return &traffic.reads;
    if (name == "writes" + place)
      return &traffic.writes;
  }
  return llvm::StringSwitch<int64_t *>(name)
      .Case("energy", &figures.energy)
      .Case("depth", &figures.depth)
      .Case("wire_depth", &figures.wireDepth)
      .Case("steps", &figures.steps)
      .Case("words", &figures.words)
      .Case("ops", &figures.ops)
      .Case("peak_ops", &figures.peakOps)
      .Case("peak_memory", &figures.peakMemory)
      .Case("peak_bytes", &figures.peakBytes)
      .Case("compute_steps", &figures.computeSteps)
      .Default(nullptr);
}

static int64_t *find(core::Figures &figures, StringRef name) {
  return llvm::StringSwitch<int64_t *>(name)
      .Case("energy", &figures.energy)
      .Case("output_energy", &figures.outputEnergy)
      .Cases({"work", "serial_depth"}, &figures.work)
      .Case("depth", &figures.depth)
      .Case("wire_depth", &figures.wireDepth)
      .Case("serial_wire_depth", &figures.serialWireDepth)
      .Case("cells", &figures.cells)
      .Default(nullptr);
}

static void miscount(const char *variable, auto &figures) {
  if (std::optional<std::string> name = llvm::sys::Process::GetEnv(variable))
    if (int64_t *figure = find(figures, *name))
      ++*figure;
  // Some linkers also divert the call from one `simulate` to the other.
  unsetenv(variable);
}

static FailureOr<Cost> falsify(FailureOr<Cost> cost) {
  if (auto *figures = succeeded(cost) ? std::get_if<Figures>(&*cost) : nullptr)
    miscount("FAULTY_ANALYSIS", *figures);
  return cost;
}

static core::Analysis falsify(core::Analysis analysis) {
  if (analysis.figures)
    miscount("FAULTY_ANALYSIS", *analysis.figures);
  return analysis;
}

template <typename AnyFigures>
static FailureOr<AnyFigures> falsify(FailureOr<AnyFigures> simulated) {
  if (succeeded(simulated))
    miscount("FAULTY_SIMULATION", *simulated);
  return simulated;
}

// clang-format off
FailureOr<Cost> realAnalyze(func::FuncOp function)
    asm("__real__ZN4mlir4grid11analyzeCostENS_4func6FuncOpE");
FailureOr<Cost> faultyAnalyze(func::FuncOp function)
    asm("__wrap__ZN4mlir4grid11analyzeCostENS_4func6FuncOpE");
FailureOr<Cost> realItemize(func::FuncOp function, Breakdown &breakdown)
    asm("__real__ZN4mlir4grid11analyzeCostENS_4func6FuncOpERNS0_9BreakdownE");
FailureOr<Cost> faultyItemize(func::FuncOp function, Breakdown &breakdown)
    asm("__wrap__ZN4mlir4grid11analyzeCostENS_4func6FuncOpERNS0_9BreakdownE");
FailureOr<Figures> realSimulate(func::FuncOp function, const ArgumentAccess &access, const SimulationOptions &options)
    asm("__real__ZN4mlir4grid8simulateENS_4func6FuncOpERKNS0_14ArgumentAccessERKNS0_17SimulationOptionsE");
FailureOr<Figures> faultySimulate(func::FuncOp function, const ArgumentAccess &access, const SimulationOptions &options)
    asm("__wrap__ZN4mlir4grid8simulateENS_4func6FuncOpERKNS0_14ArgumentAccessERKNS0_17SimulationOptionsE");
FailureOr<Figures> realSimulateArrays(func::FuncOp function, MutableArrayRef<HostArray> arguments, ArrayRef<Observer *> observers)
    asm("__real__ZN4mlir4grid8simulateENS_4func6FuncOpEN4llvm15MutableArrayRefINS0_9HostArrayEEENS3_8ArrayRefIPNS0_8ObserverEEE");
FailureOr<Figures> faultySimulateArrays(func::FuncOp function, MutableArrayRef<HostArray> arguments, ArrayRef<Observer *> observers)
    asm("__wrap__ZN4mlir4grid8simulateENS_4func6FuncOpEN4llvm15MutableArrayRefINS0_9HostArrayEEENS3_8ArrayRefIPNS0_8ObserverEEE");
core::Analysis realAnalyzeCore(CoreOp code)
    asm("__real__ZN4mlir4grid4core7analyzeENS0_6CoreOpE");
core::Analysis faultyAnalyzeCore(CoreOp code)
    asm("__wrap__ZN4mlir4grid4core7analyzeENS0_6CoreOpE");
FailureOr<core::Figures> realSimulateCore(CoreOp code, MutableArrayRef<HostArray> arguments)
    asm("__real__ZN4mlir4grid4core8simulateENS0_6CoreOpEN4llvm15MutableArrayRefINS0_9HostArrayEEE");
FailureOr<core::Figures> faultySimulateCore(CoreOp code, MutableArrayRef<HostArray> arguments)
    asm("__wrap__ZN4mlir4grid4core8simulateENS0_6CoreOpEN4llvm15MutableArrayRefINS0_9HostArrayEEE");
// clang-format on

FailureOr<Cost> faultyAnalyze(func::FuncOp function) {
  return falsify(realAnalyze(function));
}

FailureOr<Cost> faultyItemize(func::FuncOp function, Breakdown &breakdown) {
  return falsify(realItemize(function, breakdown));
}

FailureOr<Figures> faultySimulate(func::FuncOp function,
                                  const ArgumentAccess &access,
                                  const SimulationOptions &options) {
  return falsify(realSimulate(function, access, options));
}

FailureOr<Figures> faultySimulateArrays(func::FuncOp function,
                                        MutableArrayRef<HostArray> arguments,
                                        ArrayRef<Observer *> observers) {
  return falsify(realSimulateArrays(function, arguments, observers));
}

core::Analysis faultyAnalyzeCore(CoreOp code) {
  return falsify(realAnalyzeCore(code));
}

FailureOr<core::Figures>
faultySimulateCore(CoreOp code, MutableArrayRef<HostArray> arguments) {
  return falsify(realSimulateCore(code, arguments));
}

} // namespace mlir::grid

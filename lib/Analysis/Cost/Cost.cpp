//===- Cost.cpp - The figures of a message program, from its IR -----------===//

#include "Control.h"
#include "gridloom/Dialect/Program.h"

#include "llvm/ADT/SetVector.h"

namespace mlir::grid {

static int64_t getNumWords(Value buffer) {
  return cast<BufferType>(buffer.getType()).getNumWords();
}

/// The most words that a store holds at once, or a processor if that is null.
static FailureOr<int64_t> measureMemory(func::FuncOp function, StringAttr store,
                                        int64_t memory) {
  // Homes are held from the start, wherever their ops stand.
  SmallVector<Operation *> events;
  llvm::append_range(events, function.getOps<HomeOp>());
  function.walk([&](Operation *op) {
    if (isa<AllocOp, FreeOp>(op))
      events.push_back(op);
  });

  int64_t held = 0;
  int64_t peak = 0;
  SetVector<Value> live;
  SmallVector<Value> atOverflow;
  for (Operation *event : events) {
    if (auto release = dyn_cast<FreeOp>(event)) {
      if (live.remove(release.getBuffer()))
        held -= getNumWords(release.getBuffer());
      continue;
    }
    if (cast<BufferType>(event->getResult(0).getType()).getStore() != store)
      continue;
    live.insert(event->getResult(0));
    held += getNumWords(event->getResult(0));
    peak = std::max(peak, held);
    if (held > memory && atOverflow.empty())
      atOverflow.assign(live.begin(), live.end());
  }
  if (atOverflow.empty())
    return peak;

  InFlightDiagnostic error = emitError(atOverflow.back().getLoc())
                             << "'" << getName(atOverflow.back())
                             << "' does not fit in ";
  if (store)
    error << "the " << memory << " words of " << store.getValue()
          << "; the program needs " << peak - memory << " more, a capacity of "
          << peak;
  else
    error << "a processor's " << memory
          << " words of memory; the program needs --memory=" << peak;
  int64_t address = 0;
  for (Value buffer : atOverflow) {
    error.attachNote(buffer.getLoc())
        << "'" << getName(buffer) << "' takes " << getNumWords(buffer)
        << " words from address " << address;
    address += getNumWords(buffer);
  }
  return error;
}

/// The pass that takes a function of `stage` further.
static StringRef getNextPass(Stage stage) {
  static constexpr std::array<StringLiteral, 6> kPasses = {
      "normalize",   "choose-mapping", "tile",
      "parallelize", "distribute",     "lower-collectives"};
  return kPasses[llvm::to_underlying(stage)];
}

static FailureOr<Cost> analyze(func::FuncOp function, Breakdown *breakdown,
                               int64_t &visits) {
  if (Stage stage = getStage(function); stage != Stage::Messages)
    return emitError(function.getLoc())
           << "expected a message program, but @" << function.getName()
           << " is in the " << getStageName(stage) << " stage; run --grid-"
           << getNextPass(stage) << " next, or --grid-map for all that remains";
  if (!getMachine(function))
    return emitError(function.getLoc(),
                     "a message program needs a machine; name one with "
                     "'grid.machine' on the function");

  for (const Store &store : getMachine(function).getDescription().stores)
    if (store.capacity &&
        failed(measureMemory(function,
                             StringAttr::get(function.getContext(), store.name),
                             *store.capacity)))
      return failure();
  FailureOr<int64_t> peakMemory =
      measureMemory(function, /*store=*/nullptr, getMemory(function));
  if (failed(peakMemory))
    return failure();
  FailureOr<cost::ControlProgram> program = cost::translate(function);
  if (failed(program))
    return failure();
  cost::planLoops(*program);
  FailureOr<Cost> result =
      cost::interpret(*program, function, breakdown, visits);
  if (auto *figures =
          succeeded(result) ? std::get_if<Figures>(&*result) : nullptr)
    figures->peakMemory = *peakMemory;
  return result;
}

FailureOr<Cost> analyzeCost(func::FuncOp function) {
  int64_t visits = std::numeric_limits<int64_t>::max();
  return analyze(function, nullptr, visits);
}

FailureOr<Cost> analyzeCostWithin(func::FuncOp function, int64_t &visits) {
  return analyze(function, nullptr, visits);
}

FailureOr<Cost> analyzeCost(func::FuncOp function, Breakdown &breakdown) {
  int64_t visits = std::numeric_limits<int64_t>::max();
  return analyze(function, &breakdown, visits);
}

} // namespace mlir::grid

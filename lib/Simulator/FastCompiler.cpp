//===- FastCompiler.cpp - When rounds get their fast code -----------------===//

#include "FastCompiler.h"

#include "mlir/Dialect/Affine/Analysis/LoopAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::grid {

/// Plain code executes about this many ops in the time that it takes to compile
/// one op as fast code.
static constexpr int64_t kExecutedOpsPerCompiledOp = 100'000;
/// Code cannot be replaced while it runs, so a round whose loops may repeat
/// this often in one call starts out as fast code.
static constexpr double kLongLoops = 1 << 22;

/// How often the innermost loops of `op` may repeat, if a loop with variable
/// bounds repeats `extent` times.
static double estimateRepeats(Operation *op, double extent) {
  double inner = 1;
  for (Region &region : op->getRegions())
    for (Operation &child : region.getOps())
      inner = std::max(inner, estimateRepeats(&child, extent));
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  if (!loop)
    return inner;
  std::optional<APInt> trips = loop.getStaticTripCount();
  return inner * (trips ? trips->roundToDouble() : extent);
}

static int64_t getOpsUntilFast(const Round &round) {
  int64_t extent = 1;
  for (const Buffer *buffer : round.accessed)
    for (int64_t each : buffer->shape)
      extent = std::max(extent, each);
  if (estimateRepeats(round.op, static_cast<double>(extent)) >= kLongLoops)
    return -1;
  int64_t ops = 0;
  round.op->walk([&](Operation *) { ++ops; });
  return ops * kExecutedOpsPerCompiledOp;
}

/// How often the region of `op` runs each time that `op` does. What is not
/// known counts as 1.
static double countKnownRuns(Operation *op, Geometry grid) {
  if (auto loop = dyn_cast<affine::AffineForOp>(op))
    return static_cast<double>(affine::getConstantTripCount(loop).value_or(1));
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
    return loop.getStaticTripCount().value_or(APInt(1, 1)).roundToDouble();
  auto round = dyn_cast<RoundOp>(op);
  if (!round)
    return 1;
  ProcessorBox box = round.getBox();
  double processors = 1;
  for (auto [k, extent] : llvm::enumerate(grid.getExtents(round.getCurve()))) {
    std::optional<int64_t> lower = 0;
    std::optional<int64_t> upper = extent;
    if (k < box.lower.size()) {
      lower = getConstantIntValue(box.lower[k]);
      upper = getConstantIntValue(box.upper[k]);
    }
    if (lower && upper)
      processors *= static_cast<double>(std::clamp<int64_t>(*upper, 0, extent) -
                                        std::clamp<int64_t>(*lower, 0, extent));
  }
  return processors;
}

/// Whether a round that computes seems sure to get hot. Rounds that only send
/// often need no code, since their schedules are reused.
static bool looksHot(const Round &round, Geometry grid) {
  double ops = 0;
  round.op->walk([&](Block *block) {
    if (llvm::none_of(*block, [](Operation &op) { return isStore(&op); }))
      return;
    auto executed = static_cast<double>(block->getOperations().size());
    for (Operation *op = block->getParentOp(); op; op = op->getParentOp())
      executed *= countKnownRuns(op, grid);
    ops += executed;
  });
  return ops > static_cast<double>(std::max<int64_t>(round.opsUntilFast, 0));
}

FastCompiler::FastCompiler(Program program, Jit &jit)
    : program(program), jit(jit) {
  Runtime &runtime = program.runtime;
  for (Round &round : runtime.getRounds())
    round.opsUntilFast = getOpsUntilFast(round);
  for (Round &round : runtime.getRounds()) {
    // The emitter makes affine maps in the round's context.
    if (runtime.pool.size == 1 ||
        !round.op->getContext()->isMultithreadingEnabled() ||
        !looksHot(round, runtime.grid))
      continue;
    ahead.async([this, &round] {
      std::unique_lock turn(turnstile);
      std::scoped_lock lock(mutex);
      turn.unlock();
      if (!isStopped)
        compile(round);
    });
  }
}

void FastCompiler::compile(Round &round) {
  if (round.getFast())
    return;
  std::unique_ptr<llvm::Module> module = jit.createModule();
  Emitter(program, CodeKind::Fast, *module, "fast").emitRound(round);
  std::string text;
  llvm::raw_string_ostream(text) << *module;
  auto [entry, isNew] = compiled.try_emplace(text);
  if (isNew) {
    std::string name = "fast" + std::to_string(compiled.size());
    module->getFunction("fast")->setName(name);
    if (succeeded(jit.add(std::move(module), Jit::Effort::Full)))
      entry->second = jit.lookup<Round::Code>(name).value_or(nullptr);
  }
  std::atomic_ref(round.fast).store(entry->second);
}

LogicalResult FastCompiler::demand(Round &round) {
  std::scoped_lock turn(turnstile);
  std::scoped_lock lock(mutex);
  compile(round);
  return success(round.getFast() != nullptr);
}

} // namespace mlir::grid

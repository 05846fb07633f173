//===- Repeats.cpp - Extrapolates the rounds that repeat ------------------===//

#include "Interpreter.h"
#include "Scalars.h"

#include "llvm/ADT/ScopeExit.h"

namespace mlir::grid::cost {

/// Computes the products of one iteration without posting them. Returns nothing
/// unless the iteration has few rounds and all of them factorize.
std::optional<Interpreter::DryRun> Interpreter::tryDryRun(const Loop &loop,
                                                          int64_t value) {
  DryRun rounds;
  Tally none;
  dryRun = &rounds;
  slots[loop.variable] = value;
  LogicalResult result = run(loop.body, none);
  dryRun = nullptr;
  // A fault will occur again when the iteration is really run.
  stop.reset();
  return succeeded(result) ? std::optional(std::move(rounds)) : std::nullopt;
}

static int64_t countLines(ArrayRef<std::vector<Product>> rounds) {
  int64_t lines = 0;
  for (const std::vector<Product> &products : rounds)
    for (const Product &product : products)
      lines += std::ssize(product.rows) + std::ssize(product.cols);
  return lines;
}

/// Finds the runs of iterations that differ in the code, but not in cost. Each
/// try that finds none doubles the iterations that are walked before the next.
LogicalResult Interpreter::repeatEqualCosts(const Loop &loop,
                                            Progression values) {
  if (values.count > singleVisitsLeft)
    return chargeVisits(loop.op, values.count);
  Tally none;
  for (int64_t begin = 0, end = 0, backoff = 1; begin < values.count;
       begin = end) {
    std::optional<DryRun> first = tryDryRun(loop, values[end++]);
    for (; first && end < values.count && tryDryRun(loop, values[end]) == first;
         ++end)
      if (failed(chargeVisits(loop.op, 1,
                              1 + countLines(*first) / kProcessorsPerVisit)))
        return failure();
    if (end - begin > 1) {
      backoff = 1;
      if (failed(repeatRounds(loop, values.slice(begin, end))))
        return failure();
      continue;
    }
    end = begin + std::min(backoff, values.count - begin);
    backoff *= 2;
    if (failed(walk(loop, values.slice(begin, end), none)))
      return failure();
  }
  return success();
}

/// Reuses the effect of an earlier loop with equal code, if the clocks that it
/// used have all moved by one amount since. That is common between the layers
/// of a neural network.
LogicalResult Interpreter::runOrReplay(const Loop &loop,
                                       const Binding &binding) {
  // Bounds the memory of all records. A node, or 16 flows, take some 250 bytes.
  constexpr int64_t kMaxRecordedNodes = int64_t{1} << 17;
  std::vector<LoopRecord> &known = loopRecords[binding.getKey(slots)];
  for (const auto &[recorded, start, end, window] : llvm::reverse(known)) {
    if (!ledger.isShiftOf(start, end))
      continue;
    ledger.replay(start, end, recorded->flows, binding.flows);
    if (failed(checkFits(failure(ledger.hasOverflowed()))))
      return failure();
    if (breakdownBuilder)
      breakdownBuilder->replay(window, recorded->causes, binding.causes);
    return chargeVisits(loop.op, pricing.getNumNodes());
  }
  Tally none;
  recordedNodes += pricing.getNumNodes() + std::ssize(pricing.getFlows()) / 16;
  if (recordedNodes > kMaxRecordedNodes)
    return run(loop, none);
  Ledger start = ledger;
  if (breakdownBuilder)
    breakdownBuilder->openWindow();
  if (failed(run(loop, none)))
    return failure();
  known.push_back({&binding, std::move(start), ledger,
                   breakdownBuilder ? breakdownBuilder->getWindow()
                                    : BreakdownBuilder::Period()});
  if (breakdownBuilder)
    breakdownBuilder->closeWindow(0);
  return success();
}

/// Appends the keys of an iteration whose header has run, and the runs of the
/// loops in it. Fails if those are too many to compare.
LogicalResult Interpreter::describe(const Loop &loop, Signature &signature) {
  constexpr size_t kMaxLength = 1 << 18;
  for (Slot key : loop.plan.keys)
    signature.push_back(slots[key]);
  for (unsigned place : loop.plan.nested) {
    const auto &inner = std::get<Loop>(loop.body[place].value);
    int64_t lower = slots[inner.lower];
    int64_t step = slots[inner.step];
    std::optional<int64_t> trips =
        step < 1 ? std::nullopt : countTrips(lower, slots[inner.upper], step);
    auto append = [&](Progression run, const std::optional<Signature> &own) {
      if (!own || signature.size() > kMaxLength)
        return failure();
      signature.push_back(run.count);
      signature.append(*own);
      return success();
    };
    if (!trips ||
        failed(findRuns(inner, {lower, static_cast<uint64_t>(step), *trips},
                        append)))
      return failure();
    signature.push_back(0);
  }
  return success();
}

/// Cuts a loop of rounds into runs of identical iterations.
LogicalResult Interpreter::findRuns(const Loop &loop, Progression values,
                                    RunVisitor visit) {
  if (failed(chargeVisits(loop.op, values.count)))
    return failure();
  int64_t begin = 0;
  SmallVector<int64_t, 4> keys;
  std::optional<Signature> signature;
  for (int64_t k = 0; k < values.count; ++k) {
    slots[loop.variable] = values[k];
    for (const Compute &compute : loop.plan.header)
      slots[compute.result] = evaluate(compute);
    SmallVector<int64_t, 4> before =
        std::exchange(keys, read(loop.plan.allKeys));
    if (k > 0 && keys == before)
      continue;
    std::optional<Signature> next = Signature();
    if (failed(describe(loop, *next)))
      next.reset();
    if (stop)
      return failure();
    if (k > 0 && (!next || next != signature) &&
        failed(visit(values.slice(std::exchange(begin, k), k), signature)))
      return failure();
    signature = std::move(next);
  }
  return values.count == 0
             ? success()
             : visit(values.slice(begin, values.count), signature);
}

/// Runs a window of identical iterations. If some clocks advance steadily, it
/// extrapolates them to all the whole windows that are left, and has the ledger
/// follow only the others from then on. `advance` holds the advance of the
/// previous window, if any, and is updated for the next.
LogicalResult Interpreter::runWindow(const Loop &loop, Progression window,
                                     int64_t &left,
                                     std::optional<Ledger::Advance> &advance) {
  Ledger earlier = ledger;
  if (isItemizing())
    breakdownBuilder->openWindow();
  if (advance)
    ledger.watch(*advance);
  Tally none;
  LogicalResult result = walk(loop, window, none);
  if (advance)
    ledger.stopWatching();
  if (failed(result))
    return failure();
  left -= window.count;
  int64_t repeats = 0;
  Ledger::Kinds unsteady =
      ledger.findUnsteadySince(earlier, advance ? &*advance : nullptr);
  if (unsteady.depth || unsteady == ledger.getFollowed()) {
    advance = ledger.getAdvanceSince(earlier);
  } else {
    repeats = left / window.count;
    ledger.repeatSince(earlier, repeats, unsteady);
    advance.reset();
  }
  if (failed(checkFits(failure(ledger.hasOverflowed()))))
    return failure();
  if (isItemizing())
    breakdownBuilder->closeWindow(repeats);
  if (repeats == 0)
    return success();

  if (failed(walk(loop, window.slice(0, left % window.count), none)))
    return failure();
  left = unsteady == Ledger::Kinds() ? 0 : repeats * window.count;
  ledger.follow(unsteady);
  return success();
}

/// Runs identical iterations of rounds until the clocks advance steadily, and
/// extrapolates the rest. The clocks may take several iterations to repeat
/// their advance, so ever longer windows are tried, each a few times.
LogicalResult Interpreter::repeatRounds(const Loop &loop, Progression values) {
  constexpr int kTries = 3;
  Tally none;
  int64_t left = values.count;
  llvm::scope_exit restore(
      [&, kinds = ledger.getFollowed()] { ledger.follow(kinds); });
  // A window must be long enough to be worth a copy of the ledger.
  int64_t window = 0;
  for (int64_t start = singleVisitsLeft;
       left > 0 && start - singleVisitsLeft < grid.size(); ++window, --left)
    if (failed(walk(loop, values.slice(0, 1), none)))
      return failure();
  for (; left / 2 >= window && window > 0; ++window) {
    std::optional<Ledger::Advance> advance;
    for (int tries = 0; tries < kTries && left / 2 >= window; ++tries)
      if (failed(runWindow(loop, values.slice(0, window), left, advance)))
        return failure();
  }
  return walk(loop, values.slice(0, left), none);
}

} // namespace mlir::grid::cost

//===- Repeats.cpp - Multiplies out the rounds that repeat ----------------===//

#include "Interpreter.h"
#include "Scalars.h"

namespace mlir::grid::cost {

/// Nothing unless the iteration is a few rounds that all separate.
std::optional<Interpreter::Rehearsal> Interpreter::rehearse(const Loop &loop,
                                                            int64_t value) {
  Rehearsal rounds;
  Tally none;
  rehearsal = &rounds;
  slots[loop.variable] = value;
  LogicalResult result = run(loop.body, none);
  rehearsal = nullptr;
  // The iteration meets its fault again once its turn has come.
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
    return spend(loop.op, values.count);
  Tally none;
  for (int64_t begin = 0, end = 0, pause = 1; begin < values.count;
       begin = end) {
    std::optional<Rehearsal> first = rehearse(loop, values[end++]);
    for (; first && end < values.count && rehearse(loop, values[end]) == first;
         ++end)
      if (failed(spend(loop.op, 1, 1 + countLines(*first) / kPerVisit)))
        return failure();
    if (end - begin > 1) {
      pause = 1;
      if (failed(repeatRounds(loop, values.slice(begin, end))))
        return failure();
      continue;
    }
    end = begin + std::min(pause, values.count - begin);
    pause *= 2;
    if (failed(walk(loop, values.slice(begin, end), none)))
      return failure();
  }
  return success();
}

/// From one layer of a network to the next, the clocks tend to move in step. A
/// loop then does what its equal did.
LogicalResult Interpreter::runOrImitate(const Loop &loop,
                                        const Binding &binding) {
  // The nodes of all precedents. A node, or 16 flows, take some 250 bytes.
  constexpr int64_t kMaxPrecedentNodes = int64_t{1} << 17;
  std::vector<Precedent> &known = precedents[binding.getKey(slots)];
  for (const auto &[theirs, start, end, window] : llvm::reverse(known)) {
    if (!ledger.isInStepWith(start, end))
      continue;
    ledger.imitate(start, end, theirs->flows, binding.flows);
    if (failed(checkFits(failure(ledger.hasOverflowed()))))
      return failure();
    if (itemizer)
      itemizer->imitate(window, theirs->causes, binding.causes);
    return spend(loop.op, tariff.getNumNodes());
  }
  Tally none;
  precedentNodes += tariff.getNumNodes() + std::ssize(tariff.getFlows()) / 16;
  if (precedentNodes > kMaxPrecedentNodes)
    return run(loop, none);
  Ledger start = ledger;
  if (itemizer)
    itemizer->openWindow();
  if (failed(run(loop, none)))
    return failure();
  known.push_back({&binding, std::move(start), ledger,
                   itemizer ? itemizer->getWindow() : Itemizer::Period()});
  if (itemizer)
    itemizer->closeWindow(0);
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
  if (failed(spend(loop.op, values.count)))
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

/// Runs a window of identical iterations, and if they are steady as many more
/// windows as are left. `pace` is that of the window before, if there is one,
/// and becomes that of this one.
LogicalResult Interpreter::runWindow(const Loop &loop, Progression window,
                                     int64_t &left,
                                     std::optional<Ledger::Pace> &pace) {
  Ledger earlier = ledger;
  if (itemizer)
    itemizer->openWindow();
  if (pace)
    ledger.watch(*pace);
  Tally none;
  LogicalResult result = walk(loop, window, none);
  if (pace)
    ledger.stopWatching();
  if (failed(result))
    return failure();
  left -= window.count;
  int64_t repeats = 0;
  if (ledger.isSteadySince(earlier, pace ? &*pace : nullptr)) {
    repeats = left / window.count;
    ledger.repeatSince(earlier, repeats);
    left %= window.count;
  } else {
    pace = ledger.getPaceSince(earlier);
  }
  if (failed(checkFits(failure(ledger.hasOverflowed()))))
    return failure();
  if (itemizer)
    itemizer->closeWindow(repeats);
  return success();
}

/// Runs identical iterations of rounds until the clocks advance steadily, and
/// multiplies out the rest. The clocks may take several iterations to repeat
/// their advance, so ever longer windows are tried, each a few times.
LogicalResult Interpreter::repeatRounds(const Loop &loop, Progression values) {
  constexpr int kTries = 3;
  Tally none;
  int64_t left = values.count;
  // A window must outweigh copying the ledger.
  int64_t window = 0;
  for (int64_t start = singleVisitsLeft;
       left > 0 && start - singleVisitsLeft < grid.size(); ++window, --left)
    if (failed(walk(loop, values.slice(0, 1), none)))
      return failure();
  for (; left / 2 >= window && window > 0; ++window) {
    std::optional<Ledger::Pace> pace;
    for (int tries = 0; tries < kTries && left / 2 >= window; ++tries)
      if (failed(runWindow(loop, values.slice(0, window), left, pace)))
        return failure();
  }
  return walk(loop, values.slice(0, left), none);
}

} // namespace mlir::grid::cost

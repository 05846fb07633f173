//===- Interpreter.cpp - Runs a control program ---------------------------===//

#include "Interpreter.h"

#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Program.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid::cost {

Interpreter::Interpreter(const ControlProgram &program, const Pricing &pricing,
                         BreakdownBuilder *breakdownBuilder,
                         int64_t &visitsLeft)
    : pricing(pricing), grid(pricing.machine.grid), ledger(pricing),
      breakdownBuilder(breakdownBuilder),
      bindings(findEqualCode(program, breakdownBuilder)),
      visitsLeft(visitsLeft) {
  for (std::optional<int64_t> constant : program.constants)
    slots.push_back(constant.value_or(0));
}

FailureOr<Cost> Interpreter::analyze(const Code &code) {
  Tally none;
  for (const Instruction &instruction : code) {
    const auto *loop = std::get_if<Loop>(&instruction.value);
    const Binding *binding = loop ? findBinding(loop) : nullptr;
    if (failed(binding
                   ? runOrReplay(*loop, *binding)
                   : std::visit(
                         [&](const auto &value) { return run(value, none); },
                         instruction.value)))
      break;
  }
  if (!stop) {
    Figures figures = ledger.getFigures();
    figures.peakMemory = peak.words;
    figures.peakBytes = peak.bytes;
    if (layerStart)
      layers.push_back(ledger.getFiguresSince(*layerStart));
    figures.layers = std::move(layers);
    return Cost(std::move(figures));
  }
  if (stop->kind == Stop::Kind::Limit)
    return emitLimitError(stop->why.location, stop->why.reason);
  if (stop->kind == Stop::Kind::Fault)
    return emitError(stop->why.location, stop->why.reason);
  return Cost(stop->why);
}

LogicalResult Interpreter::fault(Operation *op, const Twine &message) {
  stop = {{op->getLoc(), message.str()}, Stop::Kind::Fault};
  return failure();
}

LogicalResult Interpreter::exceedLimit(Operation *op, const Twine &message) {
  stop = {{op->getLoc(), message.str()}, Stop::Kind::Limit};
  return failure();
}

LogicalResult Interpreter::checkFits(LogicalResult fits) {
  if (succeeded(fits))
    return success();
  return exceedLimit(currentRound,
                     "the cost of the program does not fit in 64 bits "
                     "after this round; use a smaller problem");
}

LogicalResult Interpreter::chargeVisits(Operation *op, int64_t count,
                                        int64_t singly) {
  if (count > visitsLeft || singly > singleVisitsLeft)
    return exceedLimit(
        op, "the cost analysis would have to visit more than " +
                Twine(kMaxVisits) +
                " iterations and processors one by one; use a smaller "
                "problem or grid");
  visitsLeft -= count;
  singleVisitsLeft -= singly;
  return success();
}

//===----------------------------------------------------------------------===//
// Straight code and branches
//===----------------------------------------------------------------------===//

LogicalResult Interpreter::run(const Code &code, Tally &tally) {
  for (const Instruction &instruction : code) {
    if (const auto *compute = std::get_if<Compute>(&instruction.value)) {
      slots[compute->result] = evaluate(*compute);
      continue;
    }
    if (const auto *branch = std::get_if<Branch>(&instruction.value);
        branch && branch->guard && slots[branch->condition] == 0) {
      const Guard &guard = *branch->guard;
      if (idleAhead > 0)
        idleAhead = std::min(
            idleAhead, guard.countFalseAhead(slots[guard.a], slots[guard.b]));
      continue;
    }
    if (!std::holds_alternative<Branch>(instruction.value))
      idleAhead = 0;
    if (failed(std::visit([&](const auto &value) { return run(value, tally); },
                          instruction.value)))
      return failure();
  }
  return success();
}

LogicalResult Interpreter::run(const Compute &compute, Tally &) {
  slots[compute.result] = evaluate(compute);
  return success();
}

LogicalResult Interpreter::run(const Apply &apply, Tally &tally) {
  SmallVector<int64_t, 4> operands = read(apply.operands);
  if (std::optional<int64_t> result = apply.function(operands)) {
    slots[apply.result] = *result;
    return success();
  }
  StringRef name = apply.op->getName().getStringRef();
  // Among integer ops only a division can lack an answer.
  if (operands.size() == 2 && operands[1] <= 0 &&
      llvm::none_of(apply.op->getOperandTypes(), llvm::IsaPred<FloatType>))
    return fault(apply.op, llvm::formatv("'{0}' cannot divide {1} by {2}", name,
                                         operands[0], operands[1]));
  return run(
      UnknownCost{apply.op->getLoc(),
                  llvm::formatv("'{0}' has no result until it runs", name)},
      tally);
}

LogicalResult Interpreter::run(const UnknownCost &unknown, Tally &) {
  stop = {unknown, Stop::Kind::Unknown};
  return failure();
}

LogicalResult Interpreter::run(const Work &work, Tally &tally) {
  if (pricing.machine.lanes > 1 && failed(checkFits(issue(work, tally))))
    return failure();
  return checkFits(tally.addWork(work.amount));
}

LogicalResult Interpreter::run(const CountAccess &access, Tally &tally) {
  return checkFits(
      tally.addWords({grid.indexOf(processor), access.flow, 0}, 1));
}

// An iteration that is extrapolated takes the same branches as one that is run,
// so no peak is missed.
LogicalResult Interpreter::run(const RecordFootprint &hold, Tally &) {
  peak.raiseTo(hold.buffers);
  return success();
}

LogicalResult Interpreter::run(const NextLayer &, Tally &) {
  if (layerStart)
    layers.push_back(ledger.getFiguresSince(*layerStart));
  layerStart = layerStart ? ledger : Ledger(pricing);
  return success();
}

LogicalResult Interpreter::run(const Send &send, Tally &tally) {
  if (llvm::any_of(send.sizes, [&](Slot size) { return slots[size] <= 0; }))
    return success();
  SmallVector<int64_t, 4> coordinates = read(send.target);
  std::optional<Point> target =
      coordinates.empty() ? processor : grid.locate(send.curve, coordinates);
  if (const Flow &flow = pricing.getFlows()[send.flow];
      target == processor && !coordinates.empty() &&
      flow.isBetweenProcessors() && !flow.joinsClocks())
    return success();
  if (send.unknown)
    return run(*send.unknown, tally);
  if (!target)
    return fault(
        send.op,
        llvm::formatv(
            "processor {0} sends to {1}({2:$[, ]}), which is off the "
            "{3} grid; narrow the round's box or guard the send",
            processor,
            send.curve == Curve::None ? "" : stringifyCurve(send.curve),
            llvm::make_range(coordinates.begin(), coordinates.end()), grid));
  int64_t node = grid.indexOf(*target);
  if (Path path = pricing.machine.isSystolic
                      ? pricing.getPath(send.flow, processor, node)
                      : Path{};
      path.hops > 1)
    return fault(
        send.op,
        llvm::formatv("{0} sends to {1}, which is {2} hops away, but "
                      "a systolic machine links only neighbours; forward the "
                      "words a hop a round, or use --machine=spatial",
                      pricing.describe(path.source, "processor "),
                      pricing.describe(path.target), path.hops));
  int64_t words = 1;
  for (Slot size : send.sizes)
    if (llvm::MulOverflow(words, slots[size], words))
      return checkFits(failure());
  unsigned cause = breakdownBuilder ? breakdownBuilder->getCause(send.op) : 0;
  return checkFits(tally.addWords({node, send.flow, cause}, words));
}

LogicalResult Interpreter::run(const Branch &branch, Tally &tally) {
  const Code &side =
      slots[branch.condition] != 0 ? branch.whenTrue : branch.whenFalse;
  if (slots[branch.condition] == 0 || !branch.whenFalse.empty())
    idleAhead = 0;
  return side.empty() ? success() : run(side, tally);
}

LogicalResult Interpreter::run(const UnknownBranch &branch, Tally &tally) {
  Tally whenTrue;
  Tally whenFalse;
  // A fault on one side is no fault of the program, which may take the other.
  if (failed(run(branch.whenTrue, whenTrue)) ||
      failed(run(branch.whenFalse, whenFalse)) ||
      !whenTrue.costsTheSameAs(whenFalse))
    return run(branch.unknown, tally);
  return checkFits(tally.add(whenTrue));
}

//===----------------------------------------------------------------------===//
// Rounds
//===----------------------------------------------------------------------===//

FailureOr<Progression> Interpreter::clip(const Round &round, const Axis &axis,
                                         int64_t extent) {
  int64_t step = slots[axis.step];
  if (step < 1)
    return fault(round.op,
                 "expected a round's step to be at least 1, but it is " +
                     Twine(step));
  int64_t first = slots[axis.lower];
  if (first < 0)
    first = llvm::mod(first, step);
  int64_t end = std::min(slots[axis.upper], extent);
  return Progression{first, static_cast<uint64_t>(step),
                     first < end ? (end - first - 1) / step + 1 : 0};
}

void Interpreter::post(Point issuer, const Tally &tally) {
  ledger.post(issuer, tally);
  if (isItemizing() && !ledger.hasOverflowed())
    breakdownBuilder->post(issuer, tally);
}

LogicalResult Interpreter::postTallies(const Round &round,
                                       ArrayRef<Progression> box,
                                       int64_t count) {
  if (std::optional<int64_t> active = memo.replay(
          findBinding(&round), slots,
          [&](Point issuer, const Tally &tally) { post(issuer, tally); }))
    return chargeVisits(round.op, count, 1 + *active);
  if (failed(chargeVisits(round.op, count)) ||
      failed(visitProcessors(round, box, 0)))
    return failure();
  memo.finish();
  return success();
}

LogicalResult Interpreter::visitProcessors(const Round &round,
                                           ArrayRef<Progression> box,
                                           size_t axis) {
  const Code &body = round.axes[axis].body;
  Tally tally;
  for (int64_t k = 0; k < box[axis].count; ++k) {
    int64_t value = slots[round.axes[axis].variable] = box[axis][k];
    if (axis + 1 < box.size()) {
      processor.row = value;
      if (failed(run(body, tally)) ||
          failed(visitProcessors(round, box, axis + 1)))
        return failure();
      continue;
    }
    if (round.curve == Curve::None)
      processor.col = value;
    else
      processor = grid.locate(round.curve, value).value_or(Point());
    if (!cachedSums.empty())
      cachedSums.clear();
    idleAhead = grid.size();
    if (failed(run(body, tally)))
      return failure();
    k += static_cast<int64_t>(idleAhead / box[axis].stride);
    if (tally.work == 0 && tally.steps == 0 && tally.words.empty())
      continue;
    post(processor, tally);
    memo.record(processor, tally);
    tally.work = tally.steps = 0;
    tally.words.clear();
  }
  return success();
}

FailureOr<std::vector<Product>>
Interpreter::factorize(const Round &round, ArrayRef<Progression> box) {
  if (round.curve != Curve::None)
    return failure();
  std::unique_ptr<RoundFactorizer> &factorizer = factorizers[&round];
  if (!factorizer)
    factorizer = std::make_unique<RoundFactorizer>(round, pricing, slots);
  return factorizer->factorize(box);
}

LogicalResult Interpreter::postProducts(ArrayRef<Product> products) {
  for (const Product &product : products) {
    if (failed(chargeVisits(currentRound, 0,
                            1 + product.size() / kProcessorsPerVisit)))
      return failure();
    unsigned cause = breakdownBuilder && product.send
                         ? breakdownBuilder->getCause(product.send)
                         : 0;
    ledger.post(product, cause);
    if (isItemizing() && product.send && !ledger.hasOverflowed())
      breakdownBuilder->post(product, cause);
  }
  return success();
}

LogicalResult Interpreter::run(const Round &round, Tally &) {
  currentRound = round.op;
  SmallVector<Progression, 2> box;
  int64_t count = 1;
  for (auto [axis, extent] :
       llvm::zip(round.axes, grid.getExtents(round.curve))) {
    FailureOr<Progression> values = clip(round, axis, extent);
    if (failed(values))
      return failure();
    count *= box.emplace_back(*values).count;
  }
  if (count == 0)
    return success();
  FailureOr<std::vector<Product>> products = factorize(round, box);
  if (dryRun) {
    constexpr size_t kMaxDryRunRounds = 256;
    if (failed(products) || dryRun->size() == kMaxDryRunRounds)
      return failure();
    dryRun->push_back(std::move(*products));
    return success();
  }
  if (failed(products) ? failed(postTallies(round, box, count))
                       : failed(chargeVisits(round.op, count, 1)) ||
                             failed(postProducts(*products)))
    return failure();
  ledger.endRound(breakdownBuilder
                      ? std::optional(breakdownBuilder->getChains())
                      : std::nullopt);
  return checkFits(failure(ledger.hasOverflowed()));
}

FailureOr<Cost> interpret(const ControlProgram &program, func::FuncOp function,
                          Breakdown *breakdown, int64_t &visits) {
  Pricing pricing(function, program.flows);
  if (!breakdown)
    return Interpreter(program, pricing, nullptr, visits).analyze(program.code);
  BreakdownBuilder breakdownBuilder(function, pricing);
  Interpreter interpreter(program, pricing, &breakdownBuilder, visits);
  FailureOr<Cost> cost = interpreter.analyze(program.code);
  if (succeeded(cost) && std::holds_alternative<Figures>(*cost))
    *breakdown = breakdownBuilder.getBreakdown(interpreter.getLedger());
  return cost;
}

} // namespace mlir::grid::cost

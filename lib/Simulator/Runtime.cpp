//===- Runtime.cpp - What compiled code calls -----------------------------===//

#include "Runtime.h"

#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::grid {

/// Threads take shares of a round's processors as they become free, which evens
/// out unequal work.
static constexpr unsigned kSharesPerThread = 8;

static Round describeRound(RoundOp op, const ValueFacts &facts,
                           const Memory &memory) {
  Round round{op, op.getCurve()};
  SetVector<Value> outside;
  getUsedValuesDefinedAbove(op.getRegion(), op.getRegion(), outside);
  for (Value value : outside)
    if (!isa<BufferType>(value.getType()) && !facts.getConstant(value))
      round.captures.push_back(value);
  op.walk([&](Operation *inner) {
    if (isLoad(inner) || isStore(inner))
      round.accessed.insert(&memory.getBuffer(getAccessedBuffer(inner)));
    if (isStore(inner))
      round.stored.insert(&memory.getBuffer(getAccessedBuffer(inner)));
    round.mayNotEnd |= isa<scf::WhileOp>(inner);
    if (auto send = dyn_cast<SendOp>(inner))
      round.sentTo.insert(&memory.getBuffer(send.getDest()));
  });
  return round;
}

/// Whether `later` may run after `earlier` in one call of their round.
static bool mayFollow(Operation *later, Operation *earlier) {
  for (Operation *op = earlier; !isa<RoundOp>(op); op = op->getParentOp()) {
    Operation *sibling = op->getBlock()->findAncestorOpInBlock(*later);
    if ((sibling && op->isBeforeInBlock(sibling)) ||
        (isa<LoopLikeOpInterface>(op) && op->isAncestor(later)))
      return true;
  }
  return false;
}

Runtime::Runtime(func::FuncOp function, const ValueFacts &facts,
                 const SimulationOptions &options)
    : machine(getMachine(function).getDescription()), grid(machine.grid),
      partition(machine, options.communicator), booking(function),
      laneLoops(function), memory(function, machine, booking),
      ledger(machine, booking, options.observers),
      profile(facts, memory, options.observers), pool(options.threads),
      queue(machine, partition, memory),
      outboxes((pool.size > 1 ? kSharesPerThread * pool.size : 1) + 1) {
  // In a communicator this starts false, and the first exchange sets it from
  // the ledgers of all ranks.
  queue.allowsBatching = !partition.communicator && ledger.acceptsBatches();
  function.walk([&](RoundOp op) {
    Round &round = rounds[op] = describeRound(op, facts, memory);
    DenseMap<Buffer *, SmallVector<Operation *>> stores;
    op.walk([&](Operation *inner) {
      if (isStore(inner))
        stores[&memory.getBuffer(getAccessedBuffer(inner))].push_back(inner);
    });
    // A send must be posted if a store may change its words or collide with it.
    bool isTiedToStores = false;
    op.walk([&](SendOp send) {
      Buffer *source = &memory.getBuffer(send.getSource());
      channelNumbers[send] = channels.size();
      channels.push_back({send, source, &memory.getBuffer(send.getDest()),
                          send.getCurve(), source->shape.size(),
                          channels.size(),
                          llvm::any_of(stores[source],
                                       [&](Operation *store) {
                                         return mayFollow(store, send);
                                       }),
                          round.sentTo.contains(source)});
      isTiedToStores |= channels.back().isSourceStored ||
                        round.stored.contains(channels.back().dest);
    });
    if (!isTiedToStores && !partition.communicator &&
        !ledger.observesMessages())
      round.sendSlice = SendSlice::of(op, facts);
  });
}

namespace {
/// The values of one coordinate in a box, clipped to a range.
struct Span {
  Span(int64_t lower, int64_t upper, int64_t stride, int64_t least, int64_t end)
      : first(lower < least
                  ? least + llvm::mod(llvm::mod(lower, stride) - least, stride)
                  : lower),
        step(stride) {
    end = std::min(upper, end);
    count = first >= least && first < end ? (end - first - 1) / step + 1 : 0;
  }

  int64_t first;
  int64_t step;
  int64_t count = 0;
};
} // namespace

/// The processors of a round, numbered in the order in which they run.
struct Runtime::Box {
  int64_t size() const { return outer.count * inner.count; }

  Span outer;
  Span inner;
  const int64_t *captures;
};

std::optional<int64_t> Runtime::runProcessors(Round &round, const Box &box,
                                              int64_t first, int64_t end,
                                              Outbox &outbox) {
  current = &outbox;
  auto untouched = llvm::filter_to_vector<4>(round.stored, [](Buffer *buffer) {
    return std::atomic_ref(buffer->numTouched) < buffer->getNumParts();
  });
  Round::Code *fast = round.getFast();
  int64_t plainCall = faultingCall ? *faultingCall - calls : -1;
  int64_t row = first / box.inner.count;
  int64_t col = first % box.inner.count;
  for (int64_t number = first; number < end; ++number) {
    int64_t a = box.outer.first + row * box.outer.step;
    int64_t b = box.inner.first + col * box.inner.step;
    if (++col == box.inner.count) {
      col = 0;
      ++row;
    }
    Point place = round.curve == Curve::None
                      ? Point{a, b}
                      : grid.locate(round.curve, a).value_or(Point());
    int64_t index = grid.indexOf(place);
    if (!partition.contains(index))
      continue;
    outbox.start(place, index);
    for (Buffer *buffer : untouched)
      if (failed(memory.touch(*buffer, index, 1, outbox.defersErrors)))
        return number;
    if (!fast && round.opsUntilFast < 0) {
      if (failed(compileFast(round)))
        return number;
      fast = round.getFast();
    }
    int64_t ops = fast && number != plainCall
                      ? fast(index, a, b, box.captures, round.addresses.data())
                      : round.plain(index, a, b, box.captures, nullptr);
    if (ops > 0)
      outbox.addWork(ops);
    if (ops == Round::kUndiagnosedFault)
      outbox.defersErrors = true;
    if (ops < 0)
      return number;
  }
  return std::nullopt;
}

// Only fast code runs on several threads. It leaves any fault to the next run.
LogicalResult Runtime::runBox(Round &round, const Box &box) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds kMinForThreads(50);
  constexpr int64_t kTimingInterval = 16;
  bool isTimed =
      round.getFast() && !round.mayNotEnd && pool.size > 1 && box.size() > 1 &&
      !faultingCall &&
      (round.duration >= kMinForThreads || ++round.runs % kTimingInterval == 1);
  unsigned threads =
      isTimed && round.duration >= kMinForThreads ? pool.size : 1;
  int64_t shares =
      threads == 1 ? 1 : std::min(box.size(), std::ssize(outboxes) - 1);
  numShares = shares;
  Clock::time_point start = isTimed ? Clock::now() : Clock::time_point();
  SmallVector<std::optional<int64_t>> faults(shares);
  auto runShare = [&](int64_t share) {
    outboxes[share].defersErrors = shares > 1;
    faults[share] =
        runProcessors(round, box, box.size() * share / shares,
                      box.size() * (share + 1) / shares, outboxes[share]);
  };
  if (shares == 1)
    runShare(0);
  else
    pool.forEach(shares, runShare);
  if (isTimed)
    round.duration = (Clock::now() - start) * threads;
  for (auto [fault, outbox] : llvm::zip(faults, outboxes)) {
    if (!fault)
      continue;
    mustRestart = outbox.defersErrors;
    if (mustRestart)
      faultingCall = calls + *fault;
    return failure();
  }
  return success();
}

LogicalResult Runtime::endRound(Round &round, const Box &box, Schedule *known) {
  int64_t accessEnergy = 0;
  for (auto &[op, count] : round.accesses) {
    const Buffer &buffer = memory.getBuffer(getAccessedBuffer(op));
    int64_t quanta = ledger.countAccesses(buffer.site, buffer.valueBytes,
                                          isStore(op), std::exchange(count, 0));
    accessEnergy += quanta;
    profile.noteAccesses(op, quanta);
  }
  if ((partition.communicator && failed(exchangeRound(accessEnergy))) ||
      mustRestart)
    return failure();
  MutableArrayRef<Outbox> used = MutableArrayRef(outboxes).take_front(
      partition.communicator ? outboxes.size() : numShares);
  if (!known) {
    fresh.delivery.clear();
    fresh.bill.clear();
    fresh.simulatedBytes = 0;
    for (const Outbox &outbox : used)
      fresh.simulatedBytes += outbox.bytes + outbox.chargedBytes;
    for (const Buffer *buffer : round.stored)
      fresh.simulatedBytes += box.size() * buffer->getPartBytes();
  }
  Schedule &schedule = known ? *known : fresh;
  if (failed(known ? known->delivery.touch(memory)
                   : queue.planDelivery(used, fresh.delivery)))
    return failure();
  // Observers are told on the caller's thread.
  schedule.delivery.run(scratch, pool, [&] {
    if (!partition.isFirstRank())
      return;
    ledger.addWork(used, accessEnergy);
    if (!known)
      ledger.price(used, fresh.bill);
    ledger.book(schedule.bill);
  });
  for (Outbox &outbox : used)
    outbox.clear();
  profile.noteRound();
  return ledger.endRound();
}

LogicalResult Runtime::runRound(Round *round, const int64_t *operands) {
  const int64_t *lower = operands;
  const int64_t *upper = operands + 2;
  const int64_t *step = operands + 4;
  if (int64_t least = std::min(step[0], step[1]); least < 1)
    return emitError(round->op.getLoc())
           << "expected a round with steps of at least 1, but found " << least;
  ArrayRef<int64_t> key(
      operands, 6 + (round->sendSlice ? round->sendSlice->inputs.size() : 0));
  bool onCurve = round->curve != Curve::None;
  Box box{{lower[0], upper[0], step[0],
           onCurve ? 0 : partition.first / grid.cols,
           onCurve ? grid.size()
                   : llvm::divideCeilSigned(partition.end, grid.cols)},
          {lower[1], upper[1], step[1], 0, onCurve ? 1 : grid.cols},
          key.end()};
  Schedule *known = round->sendSlice ? schedules.find(round->op, key) : nullptr;
  // Near the limit on memory, only posting shows which send passes it.
  if (known && !memory.hasRoom(known->simulatedBytes))
    known = nullptr;
  round->postsMessages = known == nullptr;
  numShares = 0;
  bool hasWork = box.size() > 0 && !(known && round->sendSlice->isWholeRound);
  // The other ranks must be told of a restart.
  if ((hasWork && failed(runBox(*round, box)) && !mustRestart) ||
      failed(endRound(*round, box, known)))
    return failure();
  calls += box.size();
  if (round->sendSlice && !known)
    schedules.offer(round->op, key, fresh);
  return success();
}

LogicalResult Runtime::send(const Channel *channel,
                            const int64_t *operands) const {
  return queue.post(*channel, operands, *current);
}

void Runtime::release(Buffer *buffer) {
  profile.measureMemory();
  memory.release(buffer);
}

void Runtime::noteStore(Operation *op, Buffer *buffer, int64_t word) const {
  word += current->index * buffer->size;
  if (std::exchange(buffer->claimed[word], std::byte{1}) == std::byte{0})
    current->stores.push_back({op, buffer, word});
}

void Runtime::noteLaneSteps(int64_t steps) const { current->laneSteps = steps; }

int64_t Runtime::getPosition(int64_t curve, int64_t row, int64_t col) const {
  if (!grid.contains({row, col}))
    return -1;
  return grid.positionOf(static_cast<Curve>(curve), {row, col});
}

InFlightDiagnostic Runtime::startFault(Operation *op) {
  if (op->getParentOfType<RoundOp>())
    return emitFault(op, current->processor);
  return emitError(op->getLoc(), "every processor ");
}

LogicalResult Runtime::reportOutOfBounds(Operation *op,
                                         const int64_t *subscripts) const {
  const Buffer &buffer = memory.getBuffer(getAccessedBuffer(op));
  return startFault(op) << (isLoad(op) ? "loads from " : "stores to ")
                        << describeList({subscripts, buffer.shape.size()})
                        << ", outside " << buffer.describe();
}

LogicalResult Runtime::reportUnwritten(Operation *op, Operation *origin) {
  InFlightDiagnostic error = startFault(op);
  if (isLoad(origin)) {
    error << "computes with a word of buffer '"
          << getName(getAccessedBuffer(origin))
          << "' that was never written, or was given undef";
    error.attachNote(origin->getLoc()) << "the word is loaded here";
  } else {
    error << "computes with undef";
    error.attachNote(origin->getLoc()) << "it comes from here";
  }
  return error;
}

LogicalResult Runtime::report(Operation *op, const char *what) {
  InFlightDiagnostic error = startFault(op) << Twine(what);
  if (auto assertion = dyn_cast<cf::AssertOp>(op))
    error << ": " << assertion.getMsg();
  return error;
}

} // namespace mlir::grid

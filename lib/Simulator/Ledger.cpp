//===- Ledger.cpp - The clocks of the cost model --------------------------===//

#include "Ledger.h"

namespace mlir::grid {

static void raise(int64_t &clock, int64_t value) {
  clock = std::max(clock, value);
}

SmallVector<Observer *> selectObservers(ArrayRef<Observer *> observers,
                                        Observer::Detail detail) {
  return llvm::filter_to_vector(observers, [&](Observer *observer) {
    return observer->getDetail() >= detail;
  });
}

static size_t getNumNodes(const Description &machine) {
  return machine.grid.size() + machine.stores.size();
}

Ledger::Ledger(const Description &machine, const Booking &booking,
               ArrayRef<Observer *> observers)
    : machine(machine), booking(booking), roundObservers(observers),
      messageObservers(selectObservers(observers, Observer::Detail::Messages)),
      depth(getNumNodes(machine)), wireDepth(depth), time(depth),
      ops(depth.now), computeSteps(ops), sent(ops), received(ops),
      latest(messageObservers.empty() ? 0 : ops.size()),
      figures{.traffic = booking.getNoTraffic()} {}

void Ledger::addWork(Work work) {
  int64_t end = work.first + work.count;
  for (Observer *observer : messageObservers)
    for (int64_t node = work.first; node < end; ++node)
      observer->onWork(machine.grid.pointAt(node), work.ops, time.now[node],
                       work.steps);
  int64_t peakOps = figures.peakOps;
  int64_t peakCompute = figures.computeSteps;
  int64_t peakSteps = figures.steps;
  for (int64_t node = work.first; node < end; ++node) {
    raise(peakOps, ops[node] += work.ops);
    raise(peakCompute, computeSteps[node] += work.steps);
    raise(peakSteps, time.now[node] += work.steps);
  }
  figures.peakOps = peakOps;
  figures.computeSteps = peakCompute;
  figures.steps = peakSteps;
  figures.ops += work.ops * work.count;
  figures.energy += work.ops * work.count * machine.prices.operation;
}

void Ledger::addTraffic(const Buffer &buffer, bool areStores, int64_t count) {
  if (machine.stores.empty())
    return;
  Traffic &own = figures.traffic[booking.getEntry(std::nullopt, buffer.array)];
  (areStores ? own.writes : own.reads) += count;
}

int32_t Ledger::getNode(const Buffer &buffer, int32_t processor) const {
  return buffer.store
             ? static_cast<int32_t>(machine.grid.size() + *buffer.store)
             : processor;
}

/// Books `words` at the stores of `channel`, and returns what each pays there.
int64_t Ledger::passStores(const Channel &channel, int64_t words) {
  int64_t price = 0;
  for (auto [buffer, count] : {std::pair(channel.source, &Traffic::reads),
                               std::pair(channel.dest, &Traffic::writes)}) {
    if (std::optional<unsigned> store = buffer->store) {
      figures.traffic[booking.getEntry(store, buffer->array)].*count += words;
      price += machine.stores[*store].price;
    }
  }
  return price;
}

/// Returns what a word pays at the boundaries between two ends.
int64_t Ledger::passTiers(Point source, Point dest, int64_t &latency) const {
  int64_t price = 0;
  for (const Tier &tier : machine.tiers) {
    if (tier.separates(machine.grid.clamp(source), machine.grid.clamp(dest))) {
      price += tier.price;
      latency += tier.latency;
    }
  }
  return price;
}

bool Ledger::announceSend(const Observer::Message &message, int64_t price) {
  for (Observer *observer : messageObservers)
    observer->onSend(message.op, message.source, message.dest, message.words,
                     message.words * price);
  size_t &place = latest[message.destNode];
  if (place < announced.size() &&
      announced[place].sourceNode == message.sourceNode &&
      announced[place].destNode == message.destNode) {
    announced[place].words += message.words;
    return false;
  }
  place = announced.size();
  announced.push_back(message);
  return true;
}

void Ledger::addMessages(const MessageBatch &batch) {
  const Channel &channel = *batch.channel;
  Messages run{getNode(*channel.source, batch.sender),
               getNode(*channel.dest, batch.receiver), batch.count, batch.hops,
               0};
  if (run.source == run.dest)
    return;
  int64_t words = batch.words;
  for (int64_t &total : MutableArrayRef(sent).slice(run.source, run.count))
    total += words;
  for (int64_t &total : MutableArrayRef(received).slice(run.dest, run.count))
    total += words;

  int64_t price = run.hops * machine.prices.hop;
  bool isNew = true;
  if (!takesRuns()) {
    auto [from, to] =
        channel.getEnds(machine, machine.grid.pointAt(batch.sender),
                        machine.grid.pointAt(batch.receiver));
    price += passStores(channel, words) + passTiers(from, to, run.latency);
    isNew = messageObservers.empty() || announceSend({.op = channel.op,
                                                      .source = from,
                                                      .dest = to,
                                                      .words = words,
                                                      .sourceNode = run.source,
                                                      .destNode = run.dest},
                                                     price);
  }
  figures.words += words * run.count;
  figures.energy += words * run.count * price;
  if (isNew)
    messages.push_back(run);
}

inline int64_t Ledger::getFinish(int64_t source, int64_t dest,
                                 int64_t latency) const {
  return std::max(time.now[source], time.now[dest]) + latency +
         std::max(sent[source], received[dest]);
}

void Ledger::announceMessages() {
  for (auto [message, run] : llvm::zip(announced, messages)) {
    message.depth = depth.now[run.source] + 1;
    message.start = std::max(time.now[run.source], time.now[run.dest]);
    message.finish = getFinish(run.source, run.dest, run.latency);
    for (Observer *observer : messageObservers)
      observer->onMessage(message);
  }
  announced.clear();
}

inline void Ledger::Clock::commit(int64_t first, int64_t count) {
  if (count == 1)
    now[first] = next[first];
  else
    std::copy_n(&next[first], count, &now[first]);
}

/// Returns the longest chain that ends with a message of this round.
template <typename Length>
int64_t Ledger::extendChains(Clock &clock, Length getLength) {
  int64_t longest = 0;
  for (Messages run : messages) {
    const int64_t *from = &clock.now[run.source];
    int64_t *to = &clock.next[run.dest];
    int64_t length = getLength(run);
    for (int64_t k = 0; k < run.count; ++k) {
      int64_t arrival = from[k] + length;
      raise(to[k], arrival);
      raise(longest, arrival);
    }
  }
  for (Messages run : messages)
    clock.commit(run.dest, run.count);
  return longest;
}

void Ledger::advanceTime() {
  int64_t last = figures.steps;
  for (Messages run : messages) {
    for (int64_t k = 0; k < run.count; ++k) {
      int64_t finish = getFinish(run.source + k, run.dest + k, run.latency);
      raise(time.next[run.source + k], finish);
      raise(time.next[run.dest + k], finish);
      raise(last, finish);
    }
  }
  figures.steps = last;
  for (Messages run : messages) {
    time.commit(run.source, run.count);
    time.commit(run.dest, run.count);
    std::fill_n(&sent[run.source], run.count, 0);
    std::fill_n(&received[run.dest], run.count, 0);
  }
}

void Ledger::addRound(ArrayRef<Outbox> outboxes, int64_t accesses) {
  figures.energy += accesses * machine.prices.local;
  for (const Outbox &outbox : outboxes) {
    for (Work work : outbox.work)
      addWork(work);
    for (const MessageBatch &batch : outbox.batches)
      addMessages(batch);
  }
  // From here on, the words of a store stand for the steps that they take.
  for (auto [k, store] : llvm::enumerate(machine.stores))
    for (int64_t *words :
         {&sent[machine.grid.size() + k], &received[machine.grid.size() + k]})
      *words = store.bandwidth
                   ? llvm::divideCeilSigned(*words, *store.bandwidth)
                   : 0;
  announceMessages();
  raise(figures.depth, extendChains(depth, [](Messages) { return 1; }));
  raise(figures.wireDepth,
        extendChains(wireDepth, [](Messages run) { return run.hops; }));
  advanceTime();
  messages.clear();
}

LogicalResult Ledger::endRound() {
  for (Observer *observer : roundObservers)
    if (failed(observer->onRoundEnd(round, figures)))
      return failure();
  ++round;
  return success();
}

} // namespace mlir::grid

//===- Ledger.cpp - The clocks of the cost model --------------------------===//

#include "Ledger.h"

namespace mlir::grid {

SmallVector<Observer *> selectObservers(ArrayRef<Observer *> observers,
                                        Observer::Detail detail) {
  return llvm::filter_to_vector(observers, [&](Observer *observer) {
    return observer->getDetail() >= detail;
  });
}

static SmallVector<int64_t> numberStores(const Description &machine) {
  SmallVector<int64_t> nodes = {machine.grid.size()};
  for (const Store &store : machine.stores)
    nodes.push_back(nodes.back() + store.countCopies(machine.grid));
  return nodes;
}

Ledger::Ledger(const Description &machine, const Booking &booking,
               ArrayRef<Observer *> observers)
    : machine(machine), units(machine), booking(booking),
      roundObservers(observers),
      messageObservers(selectObservers(observers, Observer::Detail::Messages)),
      storeNodes(numberStores(machine)), depth(storeNodes.back()),
      wireDepth(depth), timing(machine, storeNodes.back()),
      ops(machine.grid.size()), computeSteps(ops),
      latest(messageObservers.empty() ? 0 : storeNodes.back()),
      figures{.traffic = booking.getNoTraffic()} {}

void Ledger::addWork(Work work) {
  int64_t end = work.first + work.count;
  for (Observer *observer : messageObservers)
    for (int64_t node = work.first; node < end; ++node)
      observer->onWork(machine.grid.pointAt(node), work.ops,
                       timing.getTime(node), work.steps);

  int64_t peakOps = figures.peakOps;
  int64_t peakCompute = figures.computeSteps;
  for (int64_t node = work.first; node < end; ++node) {
    raise(peakOps, ops[node] += work.ops);
    raise(peakCompute, computeSteps[node] += work.steps);
  }
  timing.addSteps(work.first, work.count, work.steps);
  figures.peakOps = peakOps;
  figures.computeSteps = peakCompute;
  figures.ops += work.ops * work.count;
  figures.energy += work.ops * work.count * getOperationQuanta();
}

int64_t Ledger::countAccesses(const Site &site, int64_t valueBytes,
                              bool areStores, int64_t count) {
  AccessPrice price = site.store ? machine.stores[*site.store].price
                                 : machine.getLocalPrice(site.memory);
  int64_t quanta = count * units.getQuanta(areStores ? price.write : price.read,
                                           units.getWidth(valueBytes));
  if (!machine.stores.empty()) {
    Traffic &own = figures.traffic[booking.getEntry(site)];
    (areStores ? own.writes : own.reads) += count;
    own.energy += quanta;
  }
  return quanta;
}

Timing::End Ledger::getEnd(const Site &site, Point processor) const {
  if (!site.store)
    return {static_cast<int32_t>(machine.grid.indexOf(processor)),
            site.isStaging, -1};
  int64_t copy = machine.stores[*site.store].getCopy(machine.grid, processor);
  return {static_cast<int32_t>(storeNodes[*site.store] + copy), site.isStaging,
          static_cast<int8_t>(*site.store)};
}

std::pair<Point, Point> Ledger::route(const Ends &ends, Point sender,
                                      Point receiver,
                                      Timing::Messages &run) const {
  auto getPort = [&](const Site &site, Point own, Point other) -> Port {
    return site.store ? machine.stores[*site.store].getPort(machine.grid, other)
                      : Port{own, own};
  };
  Port to = getPort(ends.dest, receiver, sender);
  if (ends.source.store && ends.dest.store)
    return {to.place, to.place};
  Port from = getPort(ends.source, sender, receiver);
  run.start = from.gate;
  run.route = ends.network
                  ? NetworkRoute{*ends.network,
                                 machine.getNetworks()[*ends.network].getWay(
                                     machine.grid, from.gate, to.gate)}
                  : machine.findRoute(from.gate, to.gate);
  run.hops =
      static_cast<int32_t>(distance(from.place, from.gate) +
                           run.route.getHops() + distance(to.gate, to.place));
  return {from.place, to.place};
}

/// Adds the latency of the tiers that the route crosses, and returns their
/// price for one value.
int64_t Ledger::crossTiers(Timing::Messages &run, int64_t width) const {
  int64_t price = 0;
  for (const Tier &tier : machine.tiers) {
    Point end{llvm::mod(run.start.row + run.route.way.row, machine.grid.rows),
              llvm::mod(run.start.col + run.route.way.col, machine.grid.cols)};
    if (tier.separates(run.start, end)) {
      price += units.getQuanta(tier.price, width);
      run.latency += tier.latency;
    }
  }
  return price;
}

int64_t Ledger::takeShare(int64_t quanta) {
  return units.toShare(std::exchange(observedEnergy, observedEnergy + quanta),
                       quanta);
}

void Ledger::notifySend(const Observer::Message &message,
                        const Timing::Messages &run, int64_t quanta) {
  int64_t energy = takeShare(quanta);
  for (Observer *observer : messageObservers) {
    observer->onSend(message.op, message.source, message.dest, message.words,
                     energy);
    observer->onRoute(run.start, run.route, message.words);
  }

  size_t &place = latest[message.destNode];
  if (place < observed.size() &&
      observed[place].first.sourceNode == message.sourceNode &&
      observed[place].first.destNode == message.destNode) {
    observed[place].first.words += message.words;
    return;
  }
  place = observed.size();
  observed.emplace_back(message, messages.size());
}

void Ledger::addMessages(const Ends &ends, const BatchHeader &header) {
  Point sender = machine.grid.pointAt(header.sender);
  Point receiver = machine.grid.pointAt(header.receiver);
  Timing::Messages run{
      .source = getEnd(ends.source, ends.source.store ? receiver : sender),
      .dest = getEnd(ends.dest, receiver),
      .count = header.count};
  if (run.source.node == run.dest.node) {
    if (run.source.isStaging != run.dest.isStaging)
      for (int32_t k = 0; k < run.count; ++k)
        timing.addStagingCopy(run.source.node + k);
    return;
  }

  auto [from, to] = route(ends, sender, receiver, run);
  int64_t width = units.getWidth(ends.valueBytes);
  int64_t words = header.words * run.count;
  int64_t quanta =
      words * (run.hops * units.getQuanta(machine.prices.hop, width) +
               crossTiers(run, width));
  if (ends.source.store)
    quanta += countAccesses(ends.source, ends.valueBytes, false, words);
  if (ends.dest.store || machine.countsFills)
    quanta += countAccesses(ends.dest, ends.valueBytes, true, words);
  figures.words += words;
  figures.energy += quanta;

  if (!messageObservers.empty())
    notifySend({.op = ends.op,
                .source = from,
                .dest = to,
                .words = words,
                .sourceNode = run.source.node,
                .destNode = run.dest.node},
               run, quanta);
  timing.addLoad(run, header.words * width);
  messages.push_back(run);
}

void Ledger::notifyMessages() {
  for (auto &[message, place] : observed) {
    message.depth = depth.now[message.sourceNode] + 1;
    std::tie(message.start, message.finish) = timing.getSpan(messages[place]);
    for (Observer *observer : messageObservers)
      observer->onMessage(message);
  }
  observed.clear();
}

/// Returns the longest chain that ends with a message of this round.
template <typename Length>
int64_t Ledger::extendChains(Clock &clock, Length getLength) {
  int64_t longest = 0;
  for (const Timing::Messages &run : messages) {
    const int64_t *from = &clock.now[run.source.node];
    int64_t *to = &clock.next[run.dest.node];
    int64_t length = getLength(run);
    for (int64_t k = 0, count = run.count; k < count; ++k) {
      int64_t arrival = from[k] + length;
      raise(to[k], arrival);
      raise(longest, arrival);
    }
  }
  for (const Timing::Messages &run : messages)
    clock.commit(run.dest.node, run.count);
  return longest;
}

void Ledger::advanceClocks() {
  timing.startMessages();
  notifyMessages();
  raise(figures.depth, extendChains(depth, [](const auto &) { return 1; }));
  raise(figures.wireDepth,
        extendChains(wireDepth, [](const auto &run) { return run.hops; }));
  timing.finishMessages(messages);
  messages.clear();
}

void Ledger::addRound(ArrayRef<Outbox> outboxes, int64_t accessEnergy) {
  figures.energy += accessEnergy;
  for (const Outbox &outbox : outboxes) {
    for (Work work : outbox.work)
      addWork(work);
    for (const MessageBatch &batch : outbox.batches) {
      const Channel &channel = *batch.channel;
      addMessages({channel.op, channel.source->site, channel.dest->site,
                   channel.source->valueBytes},
                  batch);
    }
  }
  advanceClocks();
}

Figures Ledger::getTotals() const {
  return {.energy = units.toEnergy(figures.energy),
          .depth = figures.depth,
          .wireDepth = figures.wireDepth,
          .steps = timing.getEnd(),
          .words = figures.words,
          .ops = figures.ops,
          .peakOps = figures.peakOps,
          .computeSteps = figures.computeSteps};
}

Figures Ledger::getFigures() const {
  Figures all = getTotals();
  all.traffic = figures.traffic;
  for (Traffic &traffic : all.traffic)
    traffic.energy = units.toEnergy(traffic.energy);
  all.layers = figures.layers;
  if (layerStart)
    all.layers.push_back(getLayer(*layerStart));
  return all;
}

Figures Ledger::getLayer(const LayerStart &start) const {
  Figures layer = getTotals();
  for (int64_t Figures::*sum :
       {&Figures::energy, &Figures::depth, &Figures::wireDepth, &Figures::steps,
        &Figures::words, &Figures::ops})
    layer.*sum -= start.totals.*sum;
  layer.peakOps = layer.computeSteps = 0;
  for (size_t node : llvm::seq(ops.size())) {
    raise(layer.peakOps, ops[node] - start.ops[node]);
    raise(layer.computeSteps, computeSteps[node] - start.computeSteps[node]);
  }
  for (auto [entry, before] : llvm::zip_equal(figures.traffic, start.accesses))
    layer.addTraffic(entry, entry.reads - before.first,
                     entry.writes - before.second);
  return layer;
}

void Ledger::startLayer() {
  for (Observer *observer : roundObservers)
    observer->onLayer();
  if (!layerStart) {
    LayerStart &first = layerStart.emplace();
    first.ops = first.computeSteps = std::vector<int64_t>(ops.size());
    first.accesses.resize(figures.traffic.size());
    return;
  }
  figures.layers.push_back(getLayer(*layerStart));
  layerStart = {getTotals(), ops, computeSteps};
  for (const Traffic &entry : figures.traffic)
    layerStart->accesses.emplace_back(entry.reads, entry.writes);
}

LogicalResult Ledger::endRound() {
  for (Observer *observer : roundObservers)
    if (failed(observer->onRoundEnd(round, getTotals())))
      return failure();
  ++round;
  return success();
}

} // namespace mlir::grid

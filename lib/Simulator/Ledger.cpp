//===- Ledger.cpp - The sums of the cost model ----------------------------===//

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
      storeNodes(numberStores(machine)), timing(machine, storeNodes.back()),
      ops(machine.grid.size()), computeSteps(ops),
      latest(messageObservers.empty() ? 0 : storeNodes.back()),
      figures{.traffic = booking.getNoTraffic()} {}

void Ledger::addWork(Work work) {
  int64_t end = work.first + work.count;
  for (Observer *observer : messageObservers)
    for (int64_t node = work.first; node < end; ++node)
      observer->onWork(machine.grid.pointAt(node), work.ops,
                       timing.getTime(node), work.steps);

  auto getOwn = [&](MutableArrayRef<int64_t> all) {
    return all.slice(work.first, work.count);
  };
  raise(figures.peakOps, addToAll(getOwn(ops), work.ops));
  raise(figures.computeSteps, addToAll(getOwn(computeSteps), work.steps));
  timing.addSteps(work.first, work.count, work.steps);
  figures.ops += work.ops * work.count;
  figures.energy += work.ops * work.count * getOperationQuanta();
}

void Ledger::addWork(ArrayRef<Outbox> outboxes, int64_t accessEnergy) {
  figures.energy += accessEnergy;
  for (const Outbox &outbox : outboxes)
    for (Work work : outbox.work)
      addWork(work);
}

Ledger::Accesses Ledger::priceAccesses(const Site &site, int64_t valueBytes,
                                       bool areStores, int64_t count) const {
  AccessPrice price = site.store ? machine.stores[*site.store].price
                                 : machine.getLocalPrice(site.memory);
  return {machine.stores.empty() ? 0 : booking.getEntry(site), areStores, count,
          count * units.getQuanta(areStores ? price.write : price.read,
                                  units.getWidth(valueBytes))};
}

void Ledger::book(const Accesses &accesses) {
  if (machine.stores.empty())
    return;
  Traffic &own = figures.traffic[accesses.entry];
  (accesses.areStores ? own.writes : own.reads) += accesses.count;
  own.energy += accesses.quanta;
}

int64_t Ledger::countAccesses(const Site &site, int64_t valueBytes,
                              bool areStores, int64_t count) {
  Accesses accesses = priceAccesses(site, valueBytes, areStores, count);
  book(accesses);
  return accesses.quanta;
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
                                      Point receiver, Timing::Path &path,
                                      int32_t &hops) const {
  auto getPort = [&](const Site &site, Point own, Point other) -> Port {
    return site.store ? machine.stores[*site.store].getPort(machine.grid, other)
                      : Port{own, own};
  };
  Port to = getPort(ends.dest, receiver, sender);
  if (ends.source.store && ends.dest.store)
    return {to.place, to.place};
  Port from = getPort(ends.source, sender, receiver);
  path.start = from.gate;
  path.route = ends.network
                   ? NetworkRoute{*ends.network,
                                  machine.getNetworks()[*ends.network].getWay(
                                      machine.grid, from.gate, to.gate)}
                   : machine.findRoute(from.gate, to.gate);
  hops =
      static_cast<int32_t>(distance(from.place, from.gate) +
                           path.route.getHops() + distance(to.gate, to.place));
  return {from.place, to.place};
}

/// Adds the latency of the tiers that the route crosses, and returns their
/// price for one value.
int64_t Ledger::crossTiers(const Timing::Path &path, int64_t width,
                           int64_t &latency) const {
  int64_t price = 0;
  for (const Tier &tier : machine.tiers) {
    Point end{
        llvm::mod(path.start.row + path.route.way.row, machine.grid.rows),
        llvm::mod(path.start.col + path.route.way.col, machine.grid.cols)};
    if (tier.separates(path.start, end)) {
      price += units.getQuanta(tier.price, width);
      latency += tier.latency;
    }
  }
  return price;
}

int64_t Ledger::takeShare(int64_t quanta) {
  return units.toShare(std::exchange(observedEnergy, observedEnergy + quanta),
                       quanta);
}

void Ledger::notifySend(const Observer::Message &message,
                        const Timing::Path &path, int64_t quanta,
                        size_t index) {
  int64_t energy = takeShare(quanta);
  for (Observer *observer : messageObservers) {
    observer->onSend(message.op, message.source, message.dest, message.words,
                     energy);
    observer->onRoute(path.start, path.route, message.words);
  }

  size_t &place = latest[message.destNode];
  if (place < observed.size() &&
      observed[place].first.sourceNode == message.sourceNode &&
      observed[place].first.destNode == message.destNode) {
    observed[place].first.words += message.words;
    return;
  }
  place = observed.size();
  observed.emplace_back(message, index);
}

void Ledger::Bill::clear() {
  quanta = words = 0;
  accesses.clear();
  timing.clear();
}

/// Adds `more` to the accesses of its kind, and returns its energy.
static int64_t addAccesses(SmallVectorImpl<Ledger::Accesses> &all,
                           Ledger::Accesses more) {
  auto *same = llvm::find_if(all, [&](const Ledger::Accesses &each) {
    return each.entry == more.entry && each.areStores == more.areStores;
  });
  if (same == all.end()) {
    all.push_back(more);
  } else {
    same->count += more.count;
    same->quanta += more.quanta;
  }
  return more.quanta;
}

void Ledger::price(const Ends &ends, const BatchHeader &header, Bill &bill) {
  Point sender = machine.grid.pointAt(header.sender);
  Point receiver = machine.grid.pointAt(header.receiver);
  Timing::Messages run{
      .source = getEnd(ends.source, ends.source.store ? receiver : sender),
      .dest = getEnd(ends.dest, receiver),
      .count = header.count};
  if (run.source.node == run.dest.node) {
    if (run.source.isStaging != run.dest.isStaging)
      for (int32_t k = 0; k < run.count; ++k)
        bill.timing.stagingCopies.push_back(run.source.node + k);
    return;
  }

  Timing::Path path{};
  auto [from, to] = route(ends, sender, receiver, path, run.hops);
  int64_t width = units.getWidth(ends.valueBytes);
  int64_t words = header.words * run.count;
  int64_t quanta =
      words * (run.hops * units.getQuanta(machine.prices.hop, width) +
               crossTiers(path, width, run.latency));
  if (ends.source.store)
    quanta +=
        addAccesses(bill.accesses,
                    priceAccesses(ends.source, ends.valueBytes, false, words));
  if (ends.dest.store || machine.countsFills)
    quanta += addAccesses(
        bill.accesses, priceAccesses(ends.dest, ends.valueBytes, true, words));
  bill.words += words;
  bill.quanta += quanta;

  if (observesMessages())
    notifySend({.op = ends.op,
                .source = from,
                .dest = to,
                .words = words,
                .sourceNode = run.source.node,
                .destNode = run.dest.node},
               path, quanta, bill.timing.messages.size());
  timing.addMessages(bill.timing, run, path, header.words * width,
                     /*mayJoin=*/!observesMessages());
}

void Ledger::price(ArrayRef<Outbox> outboxes, Bill &bill) {
  for (const Outbox &outbox : outboxes) {
    for (const MessageBatch &batch : outbox.batches) {
      const Channel &channel = *batch.channel;
      price({channel.op, channel.source->site, channel.dest->site,
             channel.source->valueBytes},
            batch, bill);
    }
  }
  finishPricing(bill);
}

void Ledger::notifyMessages(const Timing::Plan &plan) {
  for (auto &[message, place] : observed) {
    message.depth = timing.getDepth(message.sourceNode) + 1;
    std::tie(message.start, message.finish) =
        timing.getSpan(plan, plan.messages[place]);
    for (Observer *observer : messageObservers)
      observer->onMessage(message);
  }
  observed.clear();
}

void Ledger::book(const Bill &bill) {
  figures.energy += bill.quanta;
  figures.words += bill.words;
  for (const Accesses &accesses : bill.accesses)
    book(accesses);
  timing.startMessages(bill.timing);
  notifyMessages(bill.timing);
  timing.finishMessages(bill.timing);
}

Figures Ledger::getTotals() const {
  return {.energy = units.toEnergy(figures.energy),
          .depth = timing.getDepth(),
          .wireDepth = timing.getWireDepth(),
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

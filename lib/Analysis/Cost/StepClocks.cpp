//===- StepClocks.cpp - The steps of nodes and links ----------------------===//

#include "StepClocks.h"

namespace mlir::grid::cost {

StepClocks::StepClocks(const Pricing &pricing)
    : pricing(&pricing), shared(std::make_shared<Shared>()) {
  const Description &machine = pricing.machine;
  bool hasStaging = llvm::any_of(pricing.getFlows(), [](const Flow &flow) {
    return flow.from.isStaging || flow.to.isStaging;
  });
  lastSyncs.assign(pricing.getNumNodes() * (hasStaging ? 2 : 1), -1);
  int64_t numClocks = std::ssize(lastSyncs);
  for (const Network &network : machine.getNetworks()) {
    NetworkRates &rates = shared->networkRates.emplace_back(
        pricing.units.getRate(network.portBandwidth),
        pricing.units.getRate(network.linkBandwidth));
    if (!network.linkBandwidth)
      continue;
    rates.firstLink = numClocks;
    numClocks += std::ssize(kEdgeNames) * machine.grid.size();
  }
  for (const Store &store : machine.stores)
    shared->storeRates.push_back(pricing.units.getRate(store.bandwidth));
  clocks.resize(numClocks);
  shared->sent.resize(shared->networkRates.size() * pricing.getNumNodes());
  shared->received = shared->sent;
  shared->crossing.resize(clocks.size() - lastSyncs.size());
}

inline StepClocks::Ends StepClocks::getEnds(const MessageBatch &batch) const {
  const Flow &flow = pricing->getFlows()[batch.flow];
  int64_t numNodes = pricing->getNumNodes();
  int64_t ports = batch.path.route.network * numNodes;
  return {batch.path.source + (flow.from.isStaging ? numNodes : 0),
          batch.path.target + (flow.to.isStaging ? numNodes : 0),
          &shared->sent[batch.path.source + (flow.from.store ? 0 : ports)],
          &shared->received[batch.path.target + (flow.to.store ? 0 : ports)]};
}

// A link is numbered by its direction and the processor that it leaves. Only a
// batch of one message can wrap round a torus, so the links of a batch have the
// same stride as its senders.
template <typename Visit>
inline void StepClocks::forEachLink(const MessageBatch &batch,
                                    Visit visit) const {
  const auto &[number, offset] = batch.path.route;
  std::optional<int64_t> firstLink = shared->networkRates[number].firstLink;
  if (!firstLink)
    return;
  const Network &network = pricing->machine.networks[number];
  Geometry grid = pricing->machine.grid;
  std::array at = {batch.path.start.row, batch.path.start.col};
  int64_t delay = 0;
  for (unsigned axis : {network.getFirstAxis(), 1 - network.getFirstAxis()}) {
    int64_t hops = axis == 0 ? offset.row : offset.col;
    int64_t side = getSide(grid, axis);
    int64_t links = *firstLink + (2 * axis + (hops < 0 ? 1 : 0)) * grid.size();
    for (int64_t left = std::abs(hops); left > 0; --left) {
      int64_t link = links + grid.indexOf({at[0], at[1]});
      for (int64_t k = 0, count = batch.count, stride = batch.stride; k < count;
           ++k)
        visit(k, link + k * stride, delay);
      delay += network.hopLatency;
      at[axis] += hops < 0 ? -1 : 1;
      if (at[axis] < 0 || at[axis] == side)
        at[axis] = hops < 0 ? side - 1 : 0;
    }
  }
}

void StepClocks::addLoads(const MessageBatch &batch, ArrayRef<int64_t> widths) {
  Ends ends = getEnds(batch);
  for (int64_t k = 0, stride = batch.stride; k < std::ssize(widths); ++k) {
    ends.sent[k * stride] += widths[k];
    ends.received[k * stride] += widths[k];
  }
  int64_t *crossing = shared->crossing.data();
  forEachLink(batch, [&, first = std::ssize(lastSyncs)](int64_t k, int64_t link,
                                                        int64_t) {
    crossing[link - first] += widths[k];
  });
}

inline int64_t StepClocks::getDelay(const MessageBatch &batch) const {
  const Description &machine = pricing->machine;
  if (machine.networks.empty() || batch.path.hops == 0)
    return 0;
  const Network &network = machine.networks[batch.path.route.network];
  return network.messageLatency + batch.path.hops * network.hopLatency;
}

/// Sets when each message starts, and for how long its busiest part is busy.
inline void StepClocks::schedule(const MessageBatch &batch, int64_t *starts,
                                 int64_t *busy) const {
  const Flow &flow = pricing->getFlows()[batch.flow];
  const NetworkRates &rates = shared->networkRates[batch.path.route.network];
  auto getRate = [&](const Site &end) {
    return end.store ? shared->storeRates[*end.store] : rates.port;
  };
  Rate out = getRate(flow.from);
  Rate in = getRate(flow.to);
  Ends ends = getEnds(batch);
  const int64_t *now = clocks.data();
  int64_t delay = getDelay(batch);
  for (int64_t k = 0, count = batch.count, stride = batch.stride; k < count;
       ++k) {
    starts[k] = std::max(now[ends.sourceClock + k * stride],
                         now[ends.targetClock + k * stride] - delay);
    busy[k] = std::max(out.countSteps(ends.sent[k * stride]),
                       in.countSteps(ends.received[k * stride]));
  }
  const int64_t *crossing = shared->crossing.data();
  forEachLink(batch, [&, rate = rates.link, first = std::ssize(lastSyncs)](
                         int64_t k, int64_t link, int64_t later) {
    starts[k] = std::max(starts[k], now[link] - later);
    busy[k] = std::max(busy[k], rate.countSteps(crossing[link - first]));
  });
}

// Clocks are not negative, so sums of two fit unsigned, where the top bit shows
// an overflow.
inline void StepClocks::commit(const MessageBatch &batch,
                               const int64_t *finishes) {
  Ends ends = getEnds(batch);
  int64_t *now = clocks.data();
  int64_t *syncs = lastSyncs.data();
  uint64_t sums = 0;
  auto raise = [&](int64_t clock, uint64_t finish, uint64_t later) {
    sums |= finish + later;
    now[clock] = std::max(now[clock], static_cast<int64_t>(finish + later));
  };
  int64_t latency = batch.path.latency;
  int64_t arrival = latency + getDelay(batch);
  for (int64_t k = 0, count = batch.count, stride = batch.stride, tie = round;
       k < count; ++k) {
    int64_t source = ends.sourceClock + k * stride;
    int64_t target = ends.targetClock + k * stride;
    raise(source, finishes[k], latency);
    raise(target, finishes[k], arrival);
    syncs[source] = syncs[target] = tie;
    ends.sent[k * stride] = ends.received[k * stride] = 0;
  }
  int64_t *crossing = shared->crossing.data();
  forEachLink(batch, [&, first = std::ssize(lastSyncs)](int64_t k, int64_t link,
                                                        int64_t later) {
    raise(link, finishes[k], later);
    crossing[link - first] = 0;
  });
  overflowed |= !llvm::isUInt<63>(sums);
}

void StepClocks::endRound(ArrayRef<MessageBatch> messages) {
  for (int64_t node : joins) {
    int64_t staging = node + pricing->getNumNodes();
    clocks[node] = clocks[staging] = std::max(clocks[node], clocks[staging]);
    lastSyncs[node] = lastSyncs[staging] = round;
  }
  joins.clear();

  size_t total = 0;
  size_t longest = 0;
  for (const MessageBatch &batch : messages) {
    total += batch.count;
    longest = std::max<size_t>(longest, batch.count);
  }
  std::vector<int64_t> &finishes = shared->finishes;
  finishes.resize(std::max(finishes.size(), total + longest));
  int64_t *next = finishes.data();
  int64_t *busy = next + total;
  for (const MessageBatch &batch : messages) {
    schedule(batch, next, busy);
    uint64_t sums = 0;
    for (int64_t steps : ArrayRef(busy, batch.count)) {
      uint64_t finish = static_cast<uint64_t>(*next) + steps;
      sums |= finish;
      *next++ = static_cast<int64_t>(finish);
    }
    overflowed |= !llvm::isUInt<63>(sums);
  }
  next = finishes.data();
  for (const MessageBatch &batch : messages)
    commit(batch, std::exchange(next, next + batch.count));
  ++round;
}

StepClocks::Advances
StepClocks::getAdvancesSince(const StepClocks &earlier) const {
  Advances advances(clocks.size());
  std::ranges::transform(clocks, earlier.clocks, advances.begin(),
                         std::minus());
  return advances;
}

bool StepClocks::syncsUnequalAdvances(ArrayRef<MessageBatch> messages,
                                      const Advances &advances) const {
  bool mixes = llvm::any_of(joins, [&](int64_t node) {
    return advances[node] != advances[node + pricing->getNumNodes()];
  });
  for (const MessageBatch &batch : messages) {
    Ends ends = getEnds(batch);
    auto compare = [&](int64_t k, int64_t clock, int64_t) {
      mixes |= advances[clock] != advances[ends.sourceClock + k * batch.stride];
    };
    for (int64_t k = 0; k < batch.count; ++k)
      compare(k, ends.targetClock + k * batch.stride, 0);
    forEachLink(batch, compare);
  }
  return mixes;
}

// Every message raises the clocks of its links, so those need no other mark.
bool StepClocks::isShiftOf(const StepClocks &start,
                           const StepClocks &end) const {
  std::optional<int64_t> common;
  for (auto [index, now, first] : llvm::enumerate(clocks, start.clocks)) {
    if (index < lastSyncs.size()
            ? start.lastSyncs[index] == end.lastSyncs[index]
            : first == end.clocks[index])
      continue;
    if (common && now - first != *common)
      return false;
    common = now - first;
  }
  return true;
}

void StepClocks::addProgress(const StepClocks &start, const StepClocks &end,
                             int64_t times) {
  for (auto [index, first, last] :
       llvm::enumerate(start.lastSyncs, end.lastSyncs))
    if (first != last)
      lastSyncs[index] = round;
  ++round;
  for (auto [now, first, last] :
       llvm::zip_equal(clocks, start.clocks, end.clocks)) {
    int64_t advance = 0;
    overflowed |= llvm::MulOverflow(last - first, times, advance) != 0 ||
                  llvm::AddOverflow(now, advance, now) != 0;
  }
}

int64_t StepClocks::getSteps() const {
  return *llvm::max_element(ArrayRef(clocks).take_front(lastSyncs.size()));
}

} // namespace mlir::grid::cost

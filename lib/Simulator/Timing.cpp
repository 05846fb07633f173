//===- Timing.cpp - When work and messages start and end ------------------===//

#include "Timing.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::grid {

Timing::Timing(const Description &machine, int64_t numNodes)
    : machine(machine), time(numNodes),
      staging(machine.overlaps ? numNodes : 0) {
  Units units(machine);
  for (const Network &network : machine.getNetworks()) {
    NetworkState &state = networkStates.emplace_back(
        units.getRate(network.portBandwidth),
        units.getRate(network.linkBandwidth), time.now, time.now);
    state.links.resize(network.linkBandwidth ? machine.grid.size() : 0);
  }
  for (const Store &store : machine.stores)
    storeRates.push_back(units.getRate(store.bandwidth));
}

void Timing::addSteps(int64_t first, int64_t count, int64_t steps) {
  int64_t last = end;
  for (int64_t &clock : MutableArrayRef(time.now).slice(first, count))
    raise(last, clock += steps);
  end = last;
}

template <typename Visit>
inline void Timing::walk(const Messages &run, int64_t k, Visit visit) {
  NetworkState &state = networkStates[run.route.network];
  if (state.links.empty())
    return;
  Geometry grid = machine.grid;
  bool goesDownFirst = machine.networks[run.route.network].getFirstAxis() == 0;
  Point here{run.start.row, run.start.col + k};
  Point left = run.route.way;
  for (int64_t hop = 0; left != Point(); ++hop) {
    bool isVertical = left.col == 0 || (goesDownFirst && left.row != 0);
    int64_t &rest = isVertical ? left.row : left.col;
    int64_t &coordinate = isVertical ? here.row : here.col;
    Edge ahead = isVertical ? Edge::South : Edge::East;
    Edge back = isVertical ? Edge::North : Edge::West;
    visit(state.links[grid.indexOf(here)]
                     [llvm::to_underlying(rest > 0 ? ahead : back)],
          hop);
    int64_t step = rest > 0 ? 1 : -1;
    int64_t side = isVertical ? grid.rows : grid.cols;
    rest -= step;
    coordinate += step;
    if (coordinate < 0 || coordinate >= side)
      coordinate -= step * side;
  }
}

void Timing::addLoad(const Messages &run, int64_t width) {
  for (int64_t &total : MutableArrayRef(getNetworkState(run, run.source).sent)
                            .slice(run.source.node, run.count))
    total += width;
  for (int64_t &total : MutableArrayRef(getNetworkState(run, run.dest).received)
                            .slice(run.dest.node, run.count))
    total += width;
  if (networkStates[run.route.network].links.empty())
    return;
  for (int64_t k = 0; k < run.count; ++k) {
    walk(run, k, [&](Link &link, int64_t) {
      if (std::exchange(link.load, link.load + width) == 0)
        loaded.push_back(&link);
    });
  }
}

void Timing::startMessages() {
  for (int64_t node : stagingCopies)
    time.now[node] = staging.now[node] =
        std::max(time.now[node], staging.now[node]);
  stagingCopies.clear();
}

/// The steps between a word's leaving and its arrival.
inline int64_t Timing::getTransitSteps(const Messages &run) const {
  if (machine.networks.empty() ||
      (run.source.store >= 0 && run.dest.store >= 0))
    return 0;
  const Network &network = machine.networks[run.route.network];
  return network.hopLatency * run.hops + network.messageLatency;
}

inline Timing::TimeSlot Timing::getSlot(const Messages &run, int64_t k,
                                        int64_t transit) {
  const NetworkState &state = networkStates[run.route.network];
  auto countSteps = [&](End at, const std::vector<int64_t> &loads) {
    return (at.store < 0 ? state.portRate : storeRates[at.store])
        .countSteps(loads[at.node + k]);
  };
  TimeSlot slot{
      std::max(getClock(run.source).now[run.source.node + k],
               getClock(run.dest).now[run.dest.node + k] - transit),
      std::max(countSteps(run.source, getNetworkState(run, run.source).sent),
               countSteps(run.dest, getNetworkState(run, run.dest).received))};
  walk(run, k, [&](const Link &link, int64_t hop) {
    raise(slot.start,
          link.now - hop * machine.networks[run.route.network].hopLatency);
    raise(slot.busy, state.linkRate.countSteps(link.load));
  });
  return slot;
}

std::pair<int64_t, int64_t> Timing::getSpan(const Messages &run) {
  int64_t transit = getTransitSteps(run);
  auto [start, busy] = getSlot(run, 0, transit);
  return {start, start + busy + run.latency + transit};
}

void Timing::finishMessages(ArrayRef<Messages> messages) {
  int64_t last = end;
  for (Messages run : messages) {
    int64_t transit = getTransitSteps(run);
    int64_t *senders = &getClock(run.source).next[run.source.node];
    int64_t *receivers = &getClock(run.dest).next[run.dest.node];
    for (int64_t k = 0; k < run.count; ++k) {
      auto [start, busy] = getSlot(run, k, transit);
      int64_t sent = start + busy + run.latency;
      raise(senders[k], sent);
      raise(receivers[k], sent + transit);
      raise(last, sent + transit);
      walk(run, k, [&](Link &link, int64_t hop) {
        raise(link.next,
              start + busy +
                  hop * machine.networks[run.route.network].hopLatency);
      });
    }
  }
  end = last;

  for (const Messages &run : messages) {
    getClock(run.source).commit(run.source.node, run.count);
    getClock(run.dest).commit(run.dest.node, run.count);
    std::fill_n(&getNetworkState(run, run.source).sent[run.source.node],
                run.count, 0);
    std::fill_n(&getNetworkState(run, run.dest).received[run.dest.node],
                run.count, 0);
  }
  for (Link *link : loaded)
    *link = {link->next, link->next, 0};
  loaded.clear();
}

} // namespace mlir::grid

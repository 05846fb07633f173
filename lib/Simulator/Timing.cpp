//===- Timing.cpp - The clocks of nodes and links -------------------------===//

#include "Timing.h"

/// Compiles a function once more for each kind of wide vectors, and picks one
/// when the program is loaded. Plain x86-64 has no maximum of 64-bit lanes.
#if defined(__x86_64__) && defined(__GLIBC__)
#define GRIDLOOM_WIDE_VECTORS                                                  \
  __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define GRIDLOOM_WIDE_VECTORS
#endif

namespace mlir::grid {

void Timing::Plan::clear() {
  messages.clear();
  paths.clear();
  links.clear();
  stagingCopies.clear();
}

size_t Timing::Plan::getBytes() const {
  return messages.size() * sizeof(Messages) + paths.size() * sizeof(Path) +
         links.size() * sizeof(void *) + stagingCopies.size() * sizeof(int32_t);
}

Timing::Timing(const Description &machine, int64_t numNodes)
    : machine(machine), depth(numNodes), wireDepth(numNodes), time(numNodes),
      staging(machine.overlaps ? numNodes : 0) {
  Units units(machine);
  for (const Network &network : machine.getNetworks()) {
    NetworkState &state = networkStates.emplace_back(
        units.getRate(network.portBandwidth),
        units.getRate(network.linkBandwidth), network.hopLatency,
        network.messageLatency, time.now, time.now);
    state.links.resize(network.linkBandwidth ? machine.grid.size() : 0);
  }
  for (const Store &store : machine.stores)
    storeRates.push_back(units.getRate(store.bandwidth));
}

GRIDLOOM_WIDE_VECTORS static int64_t addToMany(MutableArrayRef<int64_t> counts,
                                               int64_t amount) {
  int64_t greatest = 0;
  for (int64_t &count : counts)
    greatest = std::max(greatest, count += amount);
  return greatest;
}

int64_t addToAll(MutableArrayRef<int64_t> counts, int64_t amount) {
  return counts.size() == 1 ? counts.front() += amount
                            : addToMany(counts, amount);
}

void Timing::addSteps(int64_t first, int64_t count, int64_t steps) {
  raise(end, addToAll(MutableArrayRef(time.now).slice(first, count), steps));
}

template <typename Visit>
inline void Timing::walk(const Plan &plan, const Messages &run, int64_t k,
                         Visit visit) {
  if (run.path < 0)
    return;
  NetworkState &state = networkStates[run.network];
  const Path &path = plan.paths[run.path];
  Geometry grid = machine.grid;
  bool goesDownFirst = machine.networks[run.network].getFirstAxis() == 0;
  Point here{path.start.row, path.start.col + k};
  Point left = path.route.way;
  for (int64_t hop = 0; left != Point(); ++hop) {
    bool isVertical = left.col == 0 || (goesDownFirst && left.row != 0);
    int64_t &rest = isVertical ? left.row : left.col;
    int64_t &coordinate = isVertical ? here.row : here.col;
    Edge ahead = isVertical ? Edge::South : Edge::East;
    Edge back = isVertical ? Edge::North : Edge::West;
    visit(state.links[grid.indexOf(here)]
                     [llvm::to_underlying(rest > 0 ? ahead : back)],
          hop * state.hopLatency);
    int64_t step = rest > 0 ? 1 : -1;
    int64_t side = isVertical ? grid.rows : grid.cols;
    rest -= step;
    coordinate += step;
    if (coordinate < 0 || coordinate >= side)
      coordinate -= step * side;
  }
}

/// Whether `next` goes on where `run` ends, over links that have no clocks.
static bool continues(const Timing::Messages &next, Timing::Messages run) {
  run.source.node += run.count;
  run.dest.node += run.count;
  return next.source == run.source && next.dest == run.dest &&
         next.hops == run.hops && next.latency == run.latency &&
         next.network == run.network && next.path < 0;
}

void Timing::addMessages(Plan &plan, Messages run, const Path &path,
                         int64_t width, bool mayJoin) {
  run.network = path.route.network;
  for (int64_t &total : MutableArrayRef(getNetworkState(run, run.source).sent)
                            .slice(run.source.node, run.count))
    total += width;
  for (int64_t &total : MutableArrayRef(getNetworkState(run, run.dest).received)
                            .slice(run.dest.node, run.count))
    total += width;
  if (!networkStates[run.network].links.empty()) {
    run.path = static_cast<int32_t>(plan.paths.size());
    plan.paths.push_back(path);
    for (int64_t k = 0; k < run.count; ++k) {
      walk(plan, run, k, [&](Link &link, int64_t) {
        if (std::exchange(link.load, link.load + width) == 0)
          plan.links.push_back(&link);
      });
    }
  }
  if (mayJoin && !plan.messages.empty() && continues(run, plan.messages.back()))
    plan.messages.back().count += run.count;
  else
    plan.messages.push_back(run);
}

inline int64_t Timing::countBusySteps(const Plan &plan, const Messages &run,
                                      int64_t k) {
  const NetworkState &state = networkStates[run.network];
  auto countSteps = [&](End at, const std::vector<int64_t> &loads) {
    return (at.store < 0 ? state.portRate : storeRates[at.store])
        .countSteps(loads[at.node + k]);
  };
  int64_t busy =
      std::max(countSteps(run.source, getNetworkState(run, run.source).sent),
               countSteps(run.dest, getNetworkState(run, run.dest).received));
  walk(plan, run, k, [&](const Link &link, int64_t) {
    raise(busy, state.linkRate.countSteps(link.load));
  });
  return busy;
}

void Timing::finishPlan(Plan &plan) {
  for (size_t index : llvm::seq(plan.messages.size())) {
    plan.messages[index].busy = countBusySteps(plan, plan.messages[index], 0);
    const Messages whole = plan.messages[index];
    size_t piece = index;
    for (int32_t k = 1; k < whole.count; ++k) {
      int64_t busy = countBusySteps(plan, whole, k);
      if (busy == plan.messages[piece].busy)
        continue;
      Messages rest = whole;
      rest.source.node += k;
      rest.dest.node += k;
      rest.count -= k;
      rest.busy = busy;
      if (whole.path >= 0) {
        rest.path = static_cast<int32_t>(plan.paths.size());
        plan.paths.push_back(plan.paths[whole.path]);
        plan.paths.back().start.col += k;
      }
      plan.messages[piece].count -= rest.count;
      piece = plan.messages.size();
      plan.messages.push_back(rest);
    }
  }

  plan.first = static_cast<int32_t>(time.now.size());
  plan.end = 0;
  plan.count = 0;
  for (const Messages &run : plan.messages) {
    std::fill_n(&getNetworkState(run, run.source).sent[run.source.node],
                run.count, 0);
    std::fill_n(&getNetworkState(run, run.dest).received[run.dest.node],
                run.count, 0);
    plan.count += run.count;
    for (End at : {run.source, run.dest}) {
      plan.first = std::min(plan.first, at.node);
      plan.end = std::max(plan.end, at.node + run.count);
    }
  }
  for (Link *link : plan.links)
    link->load = 0;
}

void Timing::startMessages(const Plan &plan) {
  for (int64_t node : plan.stagingCopies)
    time.now[node] = staging.now[node] =
        std::max(time.now[node], staging.now[node]);

  // Copying the clocks of this many nodes takes as long as finding those of
  // one message.
  constexpr int64_t kNodesPerMessage = 4;
  int64_t count = plan.end - plan.first;
  if (count > 0 && count <= kNodesPerMessage * plan.count) {
    depth.save(plan.first, count);
    wireDepth.save(plan.first, count);
    time.save(plan.first, count);
    if (machine.overlaps)
      staging.save(plan.first, count);
    return;
  }
  for (const Messages &run : plan.messages) {
    depth.save(run.source.node, run.count);
    wireDepth.save(run.source.node, run.count);
    getClock(run.source).save(run.source.node, run.count);
    getClock(run.dest).save(run.dest.node, run.count);
  }
}

/// The steps between a word's leaving and its arrival.
inline int64_t Timing::getTransitSteps(const Messages &run) const {
  if (run.source.store >= 0 && run.dest.store >= 0)
    return 0;
  const NetworkState &state = networkStates[run.network];
  return state.hopLatency * run.hops + state.messageLatency;
}

/// When message `k` leaves.
inline int64_t Timing::getStart(const Plan &plan, const Messages &run,
                                int64_t k) {
  int64_t start = std::max(getClock(run.source).before[run.source.node + k],
                           getClock(run.dest).before[run.dest.node + k] -
                               getTransitSteps(run));
  walk(plan, run, k, [&](const Link &link, int64_t delay) {
    raise(start, link.now - delay);
  });
  return start;
}

std::pair<int64_t, int64_t> Timing::getSpan(const Plan &plan,
                                            const Messages &run) {
  int64_t start = getStart(plan, run, 0);
  return {start, start + run.busy + run.latency + getTransitSteps(run)};
}

int64_t Timing::crossLinks(const Plan &plan, const Messages &run) {
  int64_t last = 0;
  for (int64_t k = 0; k < run.count; ++k) {
    int64_t done = getStart(plan, run, k) + run.busy;
    walk(plan, run, k,
         [&](Link &link, int64_t delay) { raise(link.next, done + delay); });
    int64_t arrival = done + run.latency + getTransitSteps(run);
    raise(getClock(run.source).now[run.source.node + k], done + run.latency);
    raise(getClock(run.dest).now[run.dest.node + k], arrival);
    raise(last, arrival);
  }
  return last;
}

/// Raises each of `count` clocks to the greater of two others, each with a
/// delay. Returns the greatest of those bounds.
static inline int64_t raiseEach(int64_t *__restrict clocks, int64_t count,
                                const int64_t *first, int64_t firstDelay,
                                const int64_t *second, int64_t secondDelay) {
  int64_t greatest = 0;
  for (int64_t k = 0; k < count; ++k) {
    int64_t bound = std::max(first[k] + firstDelay, second[k] + secondDelay);
    clocks[k] = std::max(clocks[k], bound);
    greatest = std::max(greatest, bound);
  }
  return greatest;
}

GRIDLOOM_WIDE_VECTORS static int64_t
raiseMany(int64_t *clocks, int64_t count, const int64_t *first,
          int64_t firstDelay, const int64_t *second, int64_t secondDelay) {
  return raiseEach(clocks, count, first, firstDelay, second, secondDelay);
}

void Timing::finishMessages(const Plan &plan) {
  int64_t last = end;
  int64_t deepest = maxDepth;
  int64_t longest = maxWireDepth;
  auto advance = [&](const Messages &run, int64_t count, auto raiseAll) {
    auto extend = [&](Clock &clock, int64_t length) {
      const int64_t *from = &clock.before[run.source.node];
      return raiseAll(&clock.now[run.dest.node], count, from, length, from,
                      length);
    };
    raise(deepest, extend(depth, 1));
    raise(longest, extend(wireDepth, run.hops));
    if (run.path >= 0)
      return raise(last, crossLinks(plan, run));
    Clock &source = getClock(run.source);
    Clock &dest = getClock(run.dest);
    const int64_t *sourceReady = &source.before[run.source.node];
    const int64_t *destReady = &dest.before[run.dest.node];
    int64_t transit = getTransitSteps(run);
    int64_t duration = run.busy + run.latency;
    raiseAll(&source.now[run.source.node], count, sourceReady, duration,
             destReady, duration - transit);
    raise(last, raiseAll(&dest.now[run.dest.node], count, sourceReady,
                         duration + transit, destReady, duration));
  };
  for (const Messages &run : plan.messages) {
    if (run.count == 1)
      advance(run, 1, [](auto... operands) { return raiseEach(operands...); });
    else
      advance(run, run.count,
              [](auto... operands) { return raiseMany(operands...); });
  }
  end = last;
  maxDepth = deepest;
  maxWireDepth = longest;
  for (Link *link : plan.links)
    link->now = link->next;
}

} // namespace mlir::grid

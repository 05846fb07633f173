//===- Packing.cpp - The best intervals for a few cells -------------------===//
//
// This is a minimum-cost flow along the time axis. Each cell is a unit of flow,
// which either follows an interval and earns its weight, or idles. Where the
// other cells cannot hold all the live intervals, fewer units may idle.
//
//===----------------------------------------------------------------------===//

#include "Packing.h"

#include "llvm/ADT/Sequence.h"

#include <numeric>
#include <queue>
#include <tuple>

namespace mlir::grid::core {

namespace {
/// A network whose arcs all lead to higher nodes.
class FlowNetwork {
public:
  struct Arc {
    uint32_t from;
    uint32_t to;
    int32_t capacity;
    int64_t cost;
  };

  FlowNetwork(uint32_t numNodes, ArrayRef<Arc> forward);

  /// Sends one more unit from the first node to the last, by the cheapest path.
  void augment();
  bool isSaturated(size_t arc) const { return arcs[2 * arc].capacity == 0; }

private:
  ArrayRef<uint32_t> getLeaving(uint32_t node) const {
    return ArrayRef(leaving).slice(starts[node],
                                   starts[node + 1] - starts[node]);
  }

  /// The residual network. Each arc is followed by its reverse.
  std::vector<Arc> arcs;
  std::vector<uint32_t> starts;
  std::vector<uint32_t> leaving;
  /// These make the residual costs non-negative, as Dijkstra's algorithm needs.
  std::vector<int64_t> potentials;
};
} // namespace

FlowNetwork::FlowNetwork(uint32_t numNodes, ArrayRef<Arc> forward)
    : starts(numNodes + 2), leaving(2 * forward.size()), potentials(numNodes) {
  arcs.reserve(leaving.size());
  for (const Arc &arc : forward)
    llvm::append_values(arcs, arc, Arc{arc.to, arc.from, 0, -arc.cost});
  for (const Arc &arc : arcs)
    ++starts[arc.from + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (auto [index, arc] : llvm::enumerate(arcs))
    leaving[starts[arc.from + 1]++] = index;
  for (uint32_t index : leaving)
    if (auto [from, to, capacity, cost] = arcs[index]; capacity > 0)
      potentials[to] = std::min(potentials[to], potentials[from] + cost);
}

void FlowNetwork::augment() {
  std::vector<int64_t> costs(potentials.size(), INT64_MAX);
  std::vector<uint32_t> entering(potentials.size());
  using Entry = std::pair<int64_t, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  queue.emplace(costs.front() = 0, 0);
  while (!queue.empty()) {
    auto [known, node] = queue.top();
    queue.pop();
    if (known != costs[node])
      continue;
    for (uint32_t index : getLeaving(node)) {
      auto [from, to, capacity, cost] = arcs[index];
      int64_t total = known + cost + potentials[from] - potentials[to];
      if (capacity == 0 || total >= costs[to])
        continue;
      entering[to] = index;
      queue.emplace(costs[to] = total, to);
    }
  }
  assert(costs.back() != INT64_MAX && "the intervals do not fit");
  for (auto [potential, cost] : llvm::zip_equal(potentials, costs))
    potential += std::min(cost, costs.back());
  for (uint32_t node = costs.size() - 1; node > 0;
       node = arcs[entering[node]].from) {
    --arcs[entering[node]].capacity;
    ++arcs[entering[node] ^ 1].capacity;
  }
}

BitVector packIntervals(ArrayRef<WeightedInterval> intervals, int32_t numCells,
                        int32_t numOtherCells) {
  std::vector<std::tuple<uint32_t, bool, uint32_t>> events;
  std::vector<FlowNetwork::Arc> arcs;
  for (auto [index, interval] : llvm::enumerate(intervals)) {
    events.emplace_back(interval.start, true, index);
    events.emplace_back(interval.end, false, index);
    arcs.push_back({0, 0, 1, -interval.weight});
  }
  std::ranges::sort(events);

  // Only the times at which the count of live intervals peaks can overflow, so
  // a node stands for the time between two peaks.
  uint32_t node = 0;
  int32_t numLive = 0;
  bool isRising = false;
  for (auto [time, isStart, index] : events) {
    if (std::exchange(isRising, isStart) && !isStart) {
      int32_t numNeeded = std::max(numLive, numOtherCells) - numOtherCells;
      arcs.push_back({node, node + 1, numCells - numNeeded, 0});
      ++node;
    }
    (isStart ? arcs[index].from : arcs[index].to) = node;
    numLive += isStart ? 1 : -1;
  }

  FlowNetwork network(node + 1, arcs);
  for (int32_t cell = 0; cell < numCells; ++cell)
    network.augment();
  BitVector chosen(intervals.size());
  for (size_t index : llvm::seq(intervals.size()))
    chosen[index] = network.isSaturated(index);
  return chosen;
}

} // namespace mlir::grid::core

//===- ReplicaPlanner.cpp - The cheapest replicas of a value --------------===//

#include "ReplicaPlanner.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::grid::core {

void ReplicaPlanner::findRuns() {
  ArrayRef<Tree::Event> reads = tree->events;
  auto getGap = [&](uint32_t event) {
    return event + 1 == reads.size()
               ? kNone
               : llvm::Log2_32((reads[event + 1].point - reads[event].point) /
                               kNumPhases);
  };
  events.resize(reads.size());
  uint32_t numRuns = 0;
  for (uint32_t index = reads.size(); index-- > 0;) {
    Event &event = events[index];
    event.next = index + 1;
    while (event.next < reads.size() && getGap(event.next) <= getGap(index))
      event.next = events[event.next].next;
    event.rank = event.next < reads.size() ? events[event.next].rank + 1 : 0;
    event.firstRun = numRuns;
    numRuns += event.rank + 1;
    Point point = reads[index].point;
    event.loading = prices.getRents(point - 1);
    event.reading = prices.getRents(point);
    event.saving = prices.getRents(point + kSaved);
  }
  runs.resize(numRuns);
}

void ReplicaPlanner::solve(uint32_t first, uint32_t last) {
  const Event &event = events[first];
  const LevelCosts &read = prices.readCosts;
  Cost count = tree->events[first].reads;
  // Lowers `costs` to those of one more read, with `rest` and `extra`.
  auto tryCopy = [&](LevelCosts &costs, const LevelCosts &rest, Cost extra) {
    for (uint32_t level = 0; level < kNumLevels; ++level)
      costs[level] = std::min(costs[level], read[level] + rest[level] + extra);
  };

  Run run;
  run.direct = first == last ? event.reading : getRun(first + 1, last).best;
  if (first < last)
    tryCopy(run.direct, event.saving, getLeast(run.direct, event.saving));
  for (uint32_t level = 0; level < kNumLevels; ++level)
    run.direct[level] += count * read[level];
  for (uint32_t split = first; split < last; split = events[split].next)
    tryCopy(run.direct, getRun(first, split).direct,
            getLeast(getRun(split + 1, last).best, event.loading));

  run.loaded = getLeast(run.direct, event.loading);
  run.best = run.direct;
  tryCopy(run.best, event.loading, run.loaded);
  for (uint32_t split = first; split < last; split = events[split].next)
    tryCopy(run.best, getRun(split + 1, last).best,
            getRun(first, split).loaded);
  getRun(first, last) = run;
}

uint32_t ReplicaPlanner::addReplica(uint32_t source, Point point,
                                    uint32_t level, bool isCapture) {
  std::vector<LiveRange> &ranges = tree->plan.ranges;
  ++ranges[source].reads;
  ranges[source].end = std::max(ranges[source].end, point);
  ranges.push_back({point, point, level, 0, {source, kNone}, isCapture});
  return ranges.size() - 1;
}

/// Adds the load before `first`, and returns the last event that it serves.
uint32_t ReplicaPlanner::traceLoad(uint32_t range, uint32_t first,
                                   uint32_t last) {
  uint32_t level = tree->plan.ranges[range].level;
  uint32_t split = first;
  while (split < last && getRun(first, last).best[level] !=
                             prices.readCosts[level] +
                                 getRun(first, split).loaded +
                                 getRun(split + 1, last).best[level])
    split = events[split].next;
  untraced.push_back(
      {addReplica(range, tree->events[first].point - 1,
                  findLeast(getRun(first, split).direct, events[first].loading),
                  /*isCapture=*/false),
       first, split, /*isDirect=*/true});
  return split;
}

/// Adds the capture before `first`, if the run has one. Returns the last event
/// that is left to `range`.
uint32_t ReplicaPlanner::traceCapture(uint32_t range, uint32_t first,
                                      uint32_t last) {
  uint32_t level = tree->plan.ranges[range].level;
  const LevelCosts &loading = events[first].loading;
  for (uint32_t split = first; split < last; split = events[split].next) {
    const LevelCosts &rest = getRun(split + 1, last).best;
    if (getRun(first, last).direct[level] !=
        prices.readCosts[level] + getRun(first, split).direct[level] +
            getLeast(rest, loading))
      continue;
    untraced.push_back(
        {addReplica(range, tree->events[first].point - 1,
                    findLeast(rest, loading), /*isCapture=*/true),
         split + 1, last, /*isDirect=*/false});
    return split;
  }
  return last;
}

void ReplicaPlanner::trace(Task task) {
  auto [range, first, last, isDirect] = task;
  TreePlan &plan = tree->plan;
  while (first <= last) {
    const Run &run = getRun(first, last);
    uint32_t level = plan.ranges[range].level;
    if (!isDirect && run.best[level] != run.direct[level]) {
      first = traceLoad(range, first, last) + 1;
      continue;
    }
    auto [point, reads] = tree->events[first];
    bool isCopied = first < last && run.direct[level] !=
                                        reads * prices.readCosts[level] +
                                            getRun(first + 1, last).best[level];
    uint32_t split = isCopied ? traceCapture(range, first, last) : last;
    isDirect = split < last;
    if (isDirect) {
      last = split;
      continue;
    }
    plan.sources[first] = range;
    plan.ranges[range].reads += reads;
    plan.ranges[range].end = std::max(plan.ranges[range].end, point);
    if (isCopied)
      range = addReplica(
          range, point + kSaved,
          findLeast(getRun(first + 1, last).best, events[first].saving),
          /*isCapture=*/false);
    ++first;
  }
}

void ReplicaPlanner::run(Tree &value) {
  tree = &value;
  LevelCosts start = prices.getRents(value.start);
  value.plan.sources.resize(value.events.size());
  value.plan.ranges = {{value.start, value.start + 1}};
  if (value.events.empty()) {
    value.plan.ranges[0].level =
        findLeast(prices.getRents(value.start + 1), start);
    return;
  }
  findRuns();
  uint32_t final = events.size() - 1;
  for (uint32_t first : llvm::reverse(llvm::seq(final + 1)))
    for (uint32_t last = first; last <= final; last = events[last].next)
      solve(first, last);
  value.plan.ranges[0].level = findLeast(getRun(0, final).best, start);
  trace({0, 0, final, /*isDirect=*/false});
  while (!untraced.empty())
    trace(untraced.pop_back_val());
}

} // namespace mlir::grid::core

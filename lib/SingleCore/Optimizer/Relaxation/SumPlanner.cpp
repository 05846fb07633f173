//===- SumPlanner.cpp - The cheapest shape of a sum -----------------------===//

#include "SumPlanner.h"

#include "llvm/ADT/Sequence.h"

namespace mlir::grid::core {

/// The first operand is written at `start`, and the second is `term`.
SumPlanner::Pair SumPlanner::choosePair(const LevelCosts &start,
                                        uint32_t term) const {
  const LevelCosts &end = terms[term].firstAdd;
  const LevelCosts &computed = terms[term].computed;
  uint32_t older = findLeast(end, start);
  uint32_t newer = findLeast(end, computed);
  Cost olderCost = end[older] - start[older];
  Cost newerCost = end[newer] - computed[newer];
  if (older != newer)
    return {olderCost + newerCost, {older, newer}};
  LevelCosts crowded = end;
  crowded[older] += prices.getSurcharge(older, tree->events[term].point);
  return std::ranges::min(Pair{getLeast(crowded, start) + newerCost,
                               {findLeast(crowded, start), newer}},
                          Pair{olderCost + getLeast(crowded, computed),
                               {older, findLeast(crowded, computed)}},
                          {}, &Pair::cost);
}

/// The end of a range that waits while newer parts of its sum are added. Those
/// are planned without regard to it, so it leaves them the nearest cell.
LevelCosts SumPlanner::getWaiting(uint32_t term) const {
  LevelCosts end = terms[term].laterAdd;
  end.front() += kProhibitive;
  return end;
}

/// Solves the runs that end at `last`.
void SumPlanner::solve(uint32_t last) {
  const Term &term = terms[last];
  // Each of these has an entry for a term, and one for the sum of several.
  using Either = std::array<Cost, 2>;
  const Term &previous = terms[last - 1];
  Either pair = {choosePair(previous.computed, last).cost,
                 choosePair(previous.added, last).cost};
  LevelCosts end = getWaiting(last);
  std::array<Either, Forest::kMaxTerms> waits;
  for (uint32_t split : llvm::seq(last - 1))
    waits[split] = {getLeast(end, terms[split].computed),
                    getLeast(end, terms[split].added)};

  // The results of all adds but the last share a cell.
  uint32_t level = findLeast(term.laterAdd, term.adding);
  std::array<Cost, Forest::kMaxTerms> chained;
  for (uint32_t first : llvm::reverse(llvm::seq(last))) {
    Partial &partial = partials[first][last] = {};
    partial.single =
        partials[first][last - 1].getBest() + pair[first + 1 < last ? 1 : 0];
    for (uint32_t split = first; split + 1 < last; ++split) {
      Cost cost = partials[first][split].getBest() +
                  waits[split][first < split ? 1 : 0] + chained[split + 1];
      if (cost < partial.several) {
        partial.several = cost;
        partial.split = split;
      }
    }
    Cost single = partial.single + term.laterAdd[level] - term.adding[level];
    chained[first] =
        std::min(single, partial.several + prices.readCosts[level]);
    partial.chains = chained[first] < single;
  }
}

uint32_t SumPlanner::traceOperand(uint32_t first, uint32_t last, Point end,
                                  uint32_t level) {
  const Partial &partial = partials[first][last];
  uint32_t index = first == last
                       ? last
                       : trace(first, last, partial.several < partial.single);
  LiveRange &range = tree->plan.ranges[index];
  range.start = tree->events[last].point + (first == last ? kComputed : kAdded);
  range.end = end;
  range.level = level;
  range.reads = 1;
  return index;
}

/// Adds the ranges of a partial sum. Its own comes last, and has only operands.
uint32_t SumPlanner::trace(uint32_t first, uint32_t last, bool hasSeveral) {
  std::vector<LiveRange> &ranges = tree->plan.ranges;
  Point adding = tree->events[last].point + kAdding;
  LiveRange result;
  if (hasSeveral) {
    uint32_t split = partials[first][last].split;
    bool chains = partials[split + 1][last].chains;
    result.operands = {
        traceOperand(first, split, adding + 1,
                     findLeast(getWaiting(last), getStart(first, split))),
        trace(split + 1, last, chains)};
    LiveRange *newer = &ranges.back();
    newer->start = newer->end = adding;
    while (chains && newer->start == newer->end)
      newer = &ranges[newer->operands[1]];
    newer->end = adding + 1;
    newer->level = findLeast(terms[last].laterAdd, terms[last].adding);
    ++newer->reads;
  } else {
    auto [older, newer] = choosePair(getStart(first, last - 1), last).levels;
    result.operands = {traceOperand(first, last - 1, adding, older),
                       traceOperand(last, last, adding, newer)};
  }
  ranges.push_back(result);
  return ranges.size() - 1;
}

void SumPlanner::run(Tree &sum) {
  tree = &sum;
  terms.resize(sum.events.size());
  for (auto [index, event, term] : llvm::enumerate(sum.events, terms)) {
    term.computed = prices.getRents(event.point + kComputed);
    term.adding = prices.getRents(event.point + kAdding);
    term.added = prices.getRents(event.point + kAdded);
    for (uint32_t level = 0; level < kNumLevels; ++level) {
      term.firstAdd[level] = term.adding[level] + prices.readCosts[level];
      term.laterAdd[level] = term.added[level] + prices.readCosts[level];
    }
    if (index > 0)
      solve(index);
  }
  TreePlan &plan = sum.plan;
  plan.ranges.assign(terms.size(), {});
  const Partial &whole = partials[0][terms.size() - 1];
  trace(0, terms.size() - 1, whole.several < whole.single);
  plan.sources.assign(plan.ranges.back().operands.begin(),
                      plan.ranges.back().operands.end());
  plan.ranges.pop_back();
}

} // namespace mlir::grid::core

//===- Pruned.cpp - A local search, and then branch and bound -------------===//
//
// A good tiling lets the bounds rule out most others, so a local search goes
// first. It anneals many starts briefly, and then half as many for twice as
// long, round by round.
//
//===----------------------------------------------------------------------===//

#include "../../Space/Resize.h"
#include "BranchAndBound.h"

#include <set>

namespace mlir::grid::tiling {

/// Fills each axis with the loops that take most of it, and then doubles the
/// loops of the processors' tiles in turn while that gains. Any budget has room
/// for this.
static Scored guess(TilingSearch &search) {
  const Space &space = search.space;
  Scored best = search.offer(space.getLeast());
  for (unsigned slot : llvm::seq_inclusive(0U, Space::kLocal)) {
    for (bool grew = true; std::exchange(grew, false);) {
      Choice start = best.point;
      for (unsigned loop : llvm::seq(space.numLoops)) {
        unsigned gene = space.getGene(loop, slot);
        Choice larger = start;
        larger.factors[gene] = slot == Space::kLocal
                                   ? 2 * start.factors[gene]
                                   : Resizer(space, start).getLargest(gene);
        grew |= search.improve(best, std::move(larger));
      }
      grew |= search.reorder(best);
    }
  }
  return best;
}

/// The `count` best, of which no two spread their loops alike.
static std::vector<Scored> select(const Space &space, std::vector<Scored> all,
                                  size_t count) {
  std::multimap<double, Scored> sorted;
  for (Scored &each : all)
    sorted.emplace(each.score, std::move(each));
  std::set<Sizes> spreads;
  std::vector<Scored> kept;
  for (Scored &each : llvm::make_second_range(sorted)) {
    Sizes spread;
    for (unsigned loop : llvm::seq(space.numLoops))
      spread.push_back(
          getVolume(ArrayRef(each.point.factors)
                        .slice(space.getGene(loop, 0), Space::kLocal)));
    if (kept.size() < count && spreads.insert(spread).second)
      kept.push_back(std::move(each));
  }
  return kept;
}

void TilingSearch::searchPruned() {
  std::vector<Scored> starts = {guess(*this)};
  BranchAndBound exact(*this);
  bound = exact.run(getProgress() + kTuning.firstProofShare);
  if (bound >= bestValue)
    return;
  bool isSmall = llvm::count_if(space.problem.loops, [](const Loop &loop) {
                   return loop.extent > 1;
                 }) <= kTuning.fewLoops;
  double share =
      (isSmall ? kTuning.smallAnnealingShare : kTuning.annealingShare) /
      (std::bit_width(kTuning.keptStarts) + 1);
  auto refine = [&](const Scored &start, size_t rivals) {
    return anneal(start, share / static_cast<double>(rivals), kTuning.warm,
                  kTuning.cool);
  };
  for (double end = getProgress() + share; getProgress() < end;)
    starts.push_back(refine(sample(), kTuning.starts));
  for (size_t count = kTuning.keptStarts; count > 0; count /= 2) {
    starts = select(space, std::move(starts), count);
    for (Scored &start : starts)
      start = refine(start, starts.size());
  }
  bound = exact.run(1);
}

} // namespace mlir::grid::tiling

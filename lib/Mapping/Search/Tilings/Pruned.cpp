//===- Pruned.cpp - A local search, and then branch and bound -------------===//
//
// A good tiling lets the bounds rule out most others, so a local search goes
// first. It enumerates the sets of loops on the two axes, and for each that the
// bound leaves, one factor and then two with the others held. Each pass is
// dearer than the last, and takes only the placements that have done best.
//
//===----------------------------------------------------------------------===//

#include "BranchAndBound.h"

#include "llvm/Support/MathExtras.h"

namespace mlir::grid::tiling {

using Loops = SmallVector<unsigned, 2>;

/// The instances of the busiest processor.
static double getLoad(const Space &space, const Choice &choice) {
  double load = 1;
  for (unsigned loop = 0; loop < space.numLoops; ++loop)
    load *= static_cast<double>(
        space.getRest(choice, space.getGene(loop, Space::kLocal)));
  return load;
}

/// The ways in which at most two loops fill an axis.
static SmallVector<Choice, 0> fillAxis(const Space &space, Choice choice,
                                       unsigned axis, const Loops &loops) {
  auto fillLast = [&](Choice partial) {
    unsigned gene = space.getGene(loops.back(), axis);
    int64_t room = getSide(space.hierarchy.machine.grid, axis);
    for (unsigned loop = 0; loop < space.numLoops; ++loop)
      if (loop != loops.back())
        room /= partial.factors[space.getGene(loop, axis)];
    partial.factors[gene] = std::min(room, space.getRest(partial, gene));
    return partial;
  };
  if (loops.size() < 2)
    return {loops.empty() ? choice : fillLast(choice)};
  SmallVector<Choice, 0> ways;
  unsigned gene = space.getGene(loops.front(), axis);
  for (int64_t value : space.getValues(choice, gene)) {
    choice.factors[gene] = value;
    if (Choice way = fillLast(choice);
        value > 1 && way.factors[space.getGene(loops.back(), axis)] > 1)
      ways.push_back(std::move(way));
  }
  return ways;
}

static SmallVector<Loops> getLoopSets(const Space &space, unsigned axis) {
  SmallVector<Loops> sets = {{}};
  for (unsigned gene : space.getFreeGenes()) {
    if (space.getSlot(gene) != axis)
      continue;
    for (Loops set : SmallVector<Loops>(sets)) {
      set.push_back(gene / space.numSlots);
      if (set.size() <= 2)
        sets.push_back(set);
    }
  }
  return sets;
}

/// For each pair of sets of loops, the factors that share the work best. Those
/// of one loop an axis come first, and then those with the least load.
static SmallVector<Choice, 0> getPlacements(const Space &space) {
  std::multimap<std::pair<bool, double>, Choice> placements;
  SmallVector<Loops> columns = getLoopSets(space, 1);
  for (const Loops &down : getLoopSets(space, 0)) {
    SmallVector<Choice, 0> starts = fillAxis(space, space.getLeast(), 0, down);
    for (const Loops &across : columns) {
      Scored best;
      for (const Choice &start : starts)
        for (Choice &way : fillAxis(space, start, 1, across))
          if (space.normalize(way) && getLoad(space, way) < best.score)
            best = {way, getLoad(space, way)};
      if (best.score < kUnfit)
        placements.emplace(
            std::pair(down.size() > 1 || across.size() > 1, best.score),
            best.point);
    }
  }
  return llvm::to_vector<0>(llvm::make_second_range(placements));
}

/// Doubles the loops of each tile in turn, from the processors outward, until
/// its memory is full.
static Scored fill(TilingSearch &search, const Choice &placement) {
  const Space &space = search.space;
  Scored full = search.offer(placement);
  if (full.score == kUnfit)
    return search.shrinkToFit(placement);
  for (unsigned slot = Space::kLocal; slot < space.numSlots; ++slot) {
    for (bool grew = true; std::exchange(grew, false);) {
      for (unsigned loop = space.numLoops; loop-- > 0;) {
        unsigned gene = space.getGene(loop, slot);
        Choice larger = full.point;
        larger.factors[gene] =
            std::max(2 * larger.factors[gene], space.getNext(larger, gene));
        Scored found = search.offer(larger);
        if (found.score < kUnfit &&
            found.point.factors[gene] > full.point.factors[gene]) {
          full = std::move(found);
          grew = true;
        }
      }
    }
  }
  search.reorder(full);
  return full;
}

static bool varyOne(TilingSearch &search, Scored &best) {
  bool isBetter = false;
  for (unsigned gene : search.space.getFreeGenes()) {
    Choice other = best.point;
    for (int64_t value : search.space.getValues(other, gene)) {
      other.factors[gene] = value;
      Scored found = search.offer(other);
      if (found.score == kUnfit && value > best.point.factors[gene])
        break;
      if (found.score < best.score) {
        best = std::move(found);
        isBetter = true;
      }
    }
  }
  return search.reorder(best) || isBetter;
}

/// Lowers one factor, and raises another into the room that this makes.
static bool trade(TilingSearch &search, Scored &best, unsigned giver,
                  unsigned taker) {
  const Space &space = search.space;
  Choice start = best.point;
  int64_t given = start.factors[giver];
  int64_t taken = start.factors[taker];
  bool isBetter = false;
  for (int64_t less :
       {space.getPrevious(start, giver), (given + 1) / 2, int64_t{1}}) {
    Choice other = start;
    other.factors[giver] = less;
    for (int64_t more : {space.getNext(other, taker), taken * given / less}) {
      other.factors[taker] = more;
      isBetter |= search.improve(best, other);
    }
  }
  return isBetter;
}

/// Tries all values of both, each in its best order.
static bool varyBoth(TilingSearch &search, Scored &best, unsigned first,
                     unsigned second) {
  bool isBetter = false;
  Choice other = best.point;
  for (int64_t one : search.space.getValues(other, first)) {
    other.factors[first] = one;
    for (int64_t two : search.space.getValues(other, second)) {
      other.factors[second] = two;
      Scored found = search.offer(other);
      if (found.score == kUnfit || search.isSpent())
        break;
      search.reorder(found);
      if (found.score < best.score) {
        best = std::move(found);
        isBetter = true;
      }
    }
  }
  return isBetter;
}

static void refine(TilingSearch &search, Scored &best, bool isThorough) {
  SmallVector<unsigned> genes = search.space.getFreeGenes();
  for (bool isBetter = true; std::exchange(isBetter, false);) {
    for (unsigned first : genes) {
      for (unsigned second : genes) {
        if (search.isSpent())
          return;
        if (isThorough && first < second)
          isBetter |= varyBoth(search, best, first, second);
        else if (first != second && best.point.factors[first] > 1)
          isBetter |= trade(search, best, first, second);
      }
    }
    isBetter |= varyOne(search, best);
  }
}

static void descend(TilingSearch &search, Scored &best) {
  search.reorder(best);
  while (!search.isSpent() && varyOne(search, best))
    continue;
}

/// Descends from tiles that hold one loop whole. A window slides only
/// there, so no path of small gains leads to them.
static void keepLoopsWhole(TilingSearch &search, const Choice &placement,
                           std::vector<Scored> &beam) {
  const Space &space = search.space;
  for (unsigned gene : space.getFreeGenes()) {
    if (space.getSlot(gene) < Space::kLocal || search.isSpent())
      continue;
    Choice start = placement;
    start.factors[gene] = space.getRest(start, gene);
    Scored found = search.offer(std::move(start));
    if (found.score == kUnfit)
      continue;
    descend(search, found);
    beam.push_back(std::move(found));
  }
}

/// Draws a few factors anew and descends from there, until that keeps failing.
static void jump(TilingSearch &search, Scored best) {
  SmallVector<unsigned> genes = search.space.getFreeGenes();
  for (int failures = 0; failures < kTuning.jumps && !search.isSpent();
       ++failures) {
    Choice other = best.point;
    for (size_t count = 2 + search.draw(genes.size()); count > 0; --count)
      search.redraw(other, genes[search.draw(genes.size())]);
    Scored found = search.shrinkToFit(std::move(other));
    descend(search, found);
    if (found.score < best.score) {
      best = std::move(found);
      refine(search, best, /*isThorough=*/true);
      failures = 0;
    }
  }
}

void TilingSearch::searchPruned() {
  std::vector<Scored> beam;
  auto rank = [&] {
    std::multimap<double, Scored> sorted;
    for (Scored &each : beam)
      if (each.score < kUnfit && !sorted.contains(each.score))
        sorted.emplace(each.score, std::move(each));
    beam.clear();
    llvm::append_range(beam, llvm::make_second_range(sorted));
  };
  BranchAndBound exact(*this);
  SmallVector<Choice, 0> placements = getPlacements(space);
  for (const Choice &placement : placements)
    if (beam.empty() || (getProgress() < kTuning.fillingShare &&
                         exact.boundPlacement(placement) <= bestValue))
      beam.push_back(fill(*this, placement));
  rank();
  for (Scored &each : beam)
    while (getProgress() < kTuning.singlesShare && varyOne(*this, each))
      continue;
  bound = exact.run(getProgress() + kTuning.provingShare);
  if (bound >= bestValue)
    return;
  auto refineAll = [&] {
    for (bool isThorough : {false, true}) {
      rank();
      for (Scored &each : beam)
        refine(*this, each, isThorough);
    }
  };
  refineAll();
  rank();
  beam.resize(std::min<size_t>(beam.size(), 1));
  for (const Choice &placement : placements)
    keepLoopsWhole(*this, placement, beam);
  refineAll();
  rank();
  if (!beam.empty())
    jump(*this, beam.front());
  if (getProgress() < 1 - kTuning.provingShare)
    bound = exact.run(1);
}

} // namespace mlir::grid::tiling

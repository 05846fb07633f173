//===- Group.cpp - Producers and consumers that share tiles ---------------===//

#include "gridloom/Fusion/Group.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"

#include "llvm/Support/MathExtras.h"

namespace mlir::grid::fusion {

using llvm::divideCeilSigned;

static Group::Subscript linearizeSubscript(AffineExpr expr,
                                           ArrayRef<Interval> ranges) {
  AffineTerms terms(expr);
  Group::Subscript subscript{{}, {terms.constant, terms.constant}};
  for (auto [atom, factor] : terms.factors) {
    if (auto loop = dyn_cast<AffineDimExpr>(atom); loop && factor > 0) {
      subscript.terms.emplace_back(loop.getPosition(), factor);
      continue;
    }
    Interval values = getInterval(atom * factor, ranges);
    subscript.constant.min += values.min;
    subscript.constant.max += values.max;
  }
  return subscript;
}

Group::Group(ArrayRef<BoxNest> nests, function_ref<Role(Value)> getRole) {
  llvm::SmallDenseMap<Value, unsigned, 16> numbers;
  for (auto [index, box] : llvm::enumerate(nests)) {
    auto refer = [&](const Access &access, bool isWrite) {
      auto [number, isNew] = numbers.try_emplace(access.array, arrays.size());
      if (isNew)
        arrays.push_back(
            {getRole(access.array), access.array, getWords(access.array)});
      Array &array = arrays[number->second];
      (isWrite ? array.writers : array.readers).push_back(index);
      Reference reference{number->second};
      for (AffineExpr subscript : access.subscripts.getResults())
        reference.subscripts.push_back(
            linearizeSubscript(subscript, box.ranges));
      return reference;
    };
    Member &member = members.emplace_back(box);
    for (const Access &read : box.reads)
      if (read.array != box.write.array)
        member.reads.push_back(refer(read, /*isWrite=*/false));
    member.write = refer(box.write, /*isWrite=*/true);
  }
  const BoxNest &last = nests.back();
  for (Member &member : members)
    member.isAside = member.write.array == getOutput() &&
                     member.box.reads.empty() &&
                     arrays[getOutput()].readers.empty() &&
                     !meets(member.box.getWords(member.box.write),
                            last.getWords(last.write));
  // An array that is overwritten before it is read need not be loaded.
  for (auto [number, array] : llvm::enumerate(arrays)) {
    const auto *first = llvm::find_if(
        array.writers, [&](unsigned each) { return !members[each].isAside; });
    if (first == array.writers.end() ||
        (!array.readers.empty() && array.readers.front() < *first))
      continue;
    const BoxNest &writer = members[*first].box;
    if (!writer.needsOutput() &&
        contains(writer.getWords(writer.write),
                 number == getOutput() && array.readers.empty()
                     ? last.getWords(last.write)
                     : array.words))
      array.isLiveIn = false;
  }
}

bool Group::isConnected() const {
  const BoxNest &last = members.back().box;
  return llvm::all_of(llvm::enumerate(members), [&](const auto &entry) {
    const Member &member = entry.value();
    if (member.write.array == getOutput())
      return member.isAside || contains(last.getWords(last.write),
                                        member.box.getWords(member.box.write));
    ArrayRef<unsigned> readers = arrays[member.write.array].readers;
    return !readers.empty() && readers.back() > entry.index();
  });
}

SmallVector<unsigned> Group::getLoops() const {
  const BoxNest &last = members.back().box;
  auto isLong = [&](unsigned loop) { return last.ranges[loop].size() > 1; };
  SmallVector<unsigned> loops;
  for (unsigned dimension : llvm::seq(last.write.subscripts.getNumResults()))
    if (std::optional<unsigned> loop = last.getLoop(dimension);
        loop && isLong(*loop))
      loops.push_back(*loop);
  // Tiles of a later loop would reorder the updates of a word.
  for (unsigned loop : llvm::seq(last.ranges.size())) {
    if (isReduction(loop) && isLong(loop)) {
      loops.push_back(loop);
      break;
    }
  }
  return loops;
}

/// The values that `subscript` takes in a tile. `words` is the array's range in
/// that dimension.
static Span getSpan(const Group::Subscript &subscript, ArrayRef<Span> loops,
                    Interval words) {
  Span sum = Span::get(subscript.constant);
  for (auto [loop, factor] : subscript.terms) {
    const Span &term = loops[loop];
    if (sum.moves() && term.moves() && sum.loop != term.loop)
      return Span::get(words);
    sum = {term.moves() ? term.loop : sum.loop, sum.step + factor * term.step,
           sum.first + factor * term.first, sum.end + factor * (term.end - 1)};
  }
  if (sum.moves())
    return sum;
  return {0, 0, std::max(sum.first, words.min),
          std::min(sum.end, words.max + 1)};
}

static void addNeed(std::optional<Spans> &need,
                    const Group::Reference &reference, ArrayRef<Span> loops,
                    ArrayRef<Interval> words) {
  bool isFirst = !need;
  if (isFirst)
    need.emplace(words.size());
  for (auto [all, subscript, range] :
       llvm::zip_equal(*need, reference.subscripts, words)) {
    Span own = getSpan(subscript, loops, range);
    if (isFirst)
      all = own;
    else if (own.loop == all.loop && own.step == all.step)
      all = {all.loop, all.step, std::min(all.first, own.first),
             std::max(all.end, own.end)};
    else
      all = Span::get(range);
  }
}

/// Widens `need` until its tiles cover `words`. A span that no tile loop moves
/// gets the whole range, since the writer's loop then runs in full.
static void cover(Spans &need, ArrayRef<Interval> words,
                  ArrayRef<int64_t> counts, bool isLiveOut) {
  for (auto [span, range] : llvm::zip_equal(need, words)) {
    if (!span.moves()) {
      span = Span::get(range);
    } else if (isLiveOut) {
      span.first = std::min(span.first, range.min);
      span.end =
          std::max({span.end, span.first + span.step,
                    range.max + 1 - span.step * (counts[span.loop] - 1)});
    }
  }
}

static std::optional<unsigned> findSlide(const GroupTiling &tiling,
                                         ArrayRef<Span> spans) {
  for (auto [dimension, span] : llvm::enumerate(spans))
    if (tiling.slides && span.overlaps() && span.loop + 1 == tiling.cuts.size())
      return dimension;
  return std::nullopt;
}

/// Whether no tile loop moves two of `spans`.
static bool isSeparable(ArrayRef<Span> spans) {
  llvm::SmallDenseSet<unsigned> loops;
  return llvm::all_of(spans, [&](const Span &span) {
    return !span.moves() || loops.insert(span.loop).second;
  });
}

/// Narrows the `loops` of `writer` to those that write the words of `made`.
static LogicalResult narrow(Spans &loops, const Group::Member &writer,
                            ArrayRef<Span> made) {
  for (auto [span, subscript] :
       llvm::zip_equal(made, writer.write.subscripts)) {
    if (!span.moves())
      continue;
    if (subscript.terms.empty())
      return failure();
    int64_t offset = subscript.constant.min;
    loops[subscript.terms.front().first] = {
        span.loop, span.step, span.first - offset, span.end - offset};
  }
  return success(isSeparable(made));
}

// Visits the members backward, so that the needs of all readers of an array are
// known before its writers are reached.
LogicalResult Group::findSpans(const GroupTiling &tiling,
                               GroupTiles &tiles) const {
  std::optional<Softmax> softmax =
      tiling.isOnline ? findSoftmax() : std::nullopt;
  SmallVector<std::optional<Spans>, 12> made(arrays.size());
  for (unsigned index : llvm::reverse(llvm::seq<unsigned>(members.size()))) {
    const Member &member = members[index];
    unsigned output = member.write.array;
    Spans &loops = tiles.loops[index];
    std::optional<Spans> &need = tiles.needs[output];
    loops = llvm::map_to_vector<6>(member.box.ranges, Span::get);
    if (member.isAside)
      continue;
    if (index + 1 == members.size() || !need) {
      for (auto [number, cut] : llvm::enumerate(tiling.cuts))
        loops[cut.loop] = {static_cast<unsigned>(number), cut.size,
                           loops[cut.loop].first,
                           loops[cut.loop].first + cut.size};
      addNeed(need, member.write, loops, arrays[output].words);
    }
    if (!made[output]) {
      if (output != getOutput() || !arrays[output].readers.empty())
        cover(*need, arrays[output].words, tiles.counts,
              arrays[output].isLiveOut && output != getOutput());
      made[output] = need;
    }
    Window window{.spans = *need, .slide = findSlide(tiling, *need)};
    if (failed(narrow(loops, member, window.getFresh())))
      return failure();
    if (softmax && (index == softmax->max || index == softmax->sum))
      loops[softmax->loop] = tiles.loops[softmax->divide][softmax->loop];
    tiles.depths[index] = getDepth(loops);
    for (const Reference &read : member.reads)
      addNeed(tiles.needs[read.array], read, loops, arrays[read.array].words);
  }
  // A reader before a writer may not reach beyond what that writes.
  return success(tiling.cuts.empty() ||
                 llvm::equal(made, tiles.needs, [](auto &own, auto &need) {
                   return !own || own == need;
                 }));
}

/// Whether the tiles of the first `depth` loops share no word.
static bool areDisjoint(ArrayRef<Span> spans, unsigned depth) {
  return llvm::none_of(spans, std::mem_fn(&Span::overlaps)) &&
         llvm::count_if(spans, std::mem_fn(&Span::moves)) == depth;
}

LogicalResult Group::addWindow(unsigned number, const GroupTiling &tiling,
                               GroupTiles &tiles) const {
  const Array &array = arrays[number];
  const std::optional<Spans> &need = tiles.needs[number];
  if (array.writers.empty() || !need)
    return success();
  // Overlapping tiles recompute words, which is wrong if that needs the array's
  // earlier contents.
  bool isRewritten =
      !array.readers.empty() && array.readers.front() < array.writers.back();
  if ((isRewritten || array.isLiveIn) &&
      !areDisjoint(*need, isRewritten ? tiling.cuts.size() : getDepth(*need)))
    return failure();
  bool isOutput = number == getOutput();
  bool isShared = !array.readers.empty() ||
                  (isOutput && getDepth(*need) < tiling.cuts.size()) ||
                  (!tiling.cuts.empty() &&
                   llvm::count_if(array.writers, [&](unsigned writer) {
                     return !members[writer].isAside;
                   }) > 1);
  if (array.staysPut || !isShared)
    return success();
  const BoxNest &last = members.back().box;
  tiles.windows[number] =
      Window{array.value,
             *need,
             array.isLiveIn,
             array.isLiveOut,
             isOutput && array.readers.empty() ? last.getWords(last.write)
                                               : array.words,
             findSlide(tiling, *need)};
  return success();
}

void Group::shareWindows(GroupTiles &tiles) const {
  auto isScratch = [&](unsigned number) {
    const std::optional<Window> &window = tiles.windows[number];
    return window && !window->isLoaded && !window->isStored && !window->slide &&
           !arrays[number].readers.empty() &&
           llvm::all_of(llvm::concat<const unsigned>(arrays[number].writers,
                                                     arrays[number].readers),
                        [&](unsigned user) {
                          return tiles.depths[user] == getDepth(window->spans);
                        });
  };
  auto canReuse = [&](unsigned lender, unsigned borrower) {
    const Window &old = *tiles.windows[lender];
    const Window &own = *tiles.windows[borrower];
    unsigned end =
        std::max(arrays[lender].readers.back(), arrays[lender].writers.back());
    unsigned start = std::min(arrays[borrower].readers.front(),
                              arrays[borrower].writers.front());
    const BoxNest &box = members[start].box;
    bool isInPlace = end == start && old.spans == own.spans &&
                     box.isElementwise() && !box.isUpdate() &&
                     llvm::all_of(box.reads, [&](const Access &read) {
                       return read.array != old.array ||
                              read.subscripts == box.write.subscripts;
                     });
    return (end < start || isInPlace) && old.getShape() == own.getShape() &&
           getDepth(old.spans) == getDepth(own.spans) &&
           getElementTypeOrSelf(old.array) == getElementTypeOrSelf(own.array);
  };
  // Each buffer's latest window.
  SmallVector<unsigned> latest;
  for (auto [number, window] : llvm::enumerate(tiles.windows)) {
    if (!window)
      continue;
    auto *lender = !isScratch(number)
                       ? latest.end()
                       : llvm::find_if(latest, [&](unsigned other) {
                           return canReuse(other, number);
                         });
    if (lender != latest.end()) {
      tiles.lenders[number] = std::exchange(*lender, number);
      continue;
    }
    tiles.footprint += window->getFootprint();
    if (isScratch(number))
      latest.push_back(number);
  }
}

/// Adds iterations at the start of the innermost tile loop, which fill the
/// sliding windows before the first real tile.
static void addLeadIn(const GroupTiling &tiling, GroupTiles &tiles) {
  int64_t lead = 0;
  for (const std::optional<Spans> &need : tiles.needs)
    if (auto dimension = need ? findSlide(tiling, *need) : std::nullopt) {
      const Span &span = (*need)[*dimension];
      lead = std::max(lead, divideCeilSigned(span.end - span.step, span.step));
    }
  auto shift = [&](Spans &spans) {
    for (Span &span : spans)
      if (span.loop + 1 == tiling.cuts.size())
        span = {span.loop, span.step, span.first - lead * span.step,
                span.end - lead * span.step};
  };
  tiles.counts.back() += lead;
  llvm::for_each(tiles.loops, shift);
  for (std::optional<Spans> &need : tiles.needs)
    if (need)
      shift(*need);
}

std::optional<GroupTiles> Group::tile(const GroupTiling &tiling) const {
  GroupTiles tiles;
  for (GroupTiling::Cut cut : tiling.cuts)
    tiles.counts.push_back(
        divideCeilSigned(members.back().box.ranges[cut.loop].size(), cut.size));
  tiles.loops.resize(members.size());
  tiles.depths.resize(members.size());
  tiles.needs.resize(arrays.size());
  tiles.windows.resize(arrays.size());
  tiles.lenders.resize(arrays.size());
  if (failed(findSpans(tiling, tiles)))
    return std::nullopt;
  if (tiling.slides)
    addLeadIn(tiling, tiles);
  for (unsigned array : llvm::seq(arrays.size()))
    if (failed(addWindow(array, tiling, tiles)))
      return std::nullopt;
  if (auto softmax = tiling.isOnline ? findSoftmax() : std::nullopt) {
    // The normalised weights are never stored, but the previous maxima are.
    tiles.windows[members[softmax->divide].write.array].reset();
    if (const auto &most = tiles.windows[members[softmax->max].write.array])
      tiles.footprint += most->getFootprint();
  }
  shareWindows(tiles);
  return tiles;
}

Window Group::getWindow(const GroupTiling &tiling, const GroupTiles &tiles,
                        GroupTiling::Kept input) const {
  const Array &array = arrays[input.array];
  Window window{.array = array.value,
                .spans = tiles.needs[input.array].value_or(Spans()),
                .isLoaded = true,
                .limits = array.words};
  for (auto [span, range] : llvm::zip_equal(window.spans, array.words))
    if (span.moves() && span.loop >= input.depth)
      span = Span::get(range);
  if (isSeparable(window.spans))
    window.slide = findSlide(tiling, window.spans);
  return window;
}

} // namespace mlir::grid::fusion

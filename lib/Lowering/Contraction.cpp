//===- Contraction.cpp - Small buffers for large arrays -------------------===//

#include "Contraction.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Model.h"

#include <map>

namespace mlir::grid {

int64_t Contraction::getNumWords() const {
  int64_t words = 1;
  for (int64_t extent : shape)
    if (llvm::MulOverflow(words, extent, words) || words > kMaxArrayWords)
      return kMaxArrayWords;
  return words;
}

Footprint Contraction::getFootprint(Value array) const {
  return Footprint::get(getNumWords(), getElementBytes(array.getType()));
}

Contraction contractToBox(const IntSet &words, unsigned numCoordinates) {
  Contraction box;
  AffineExpr zero = getAffineConstantExpr(0, words.getContext());
  AffineExpr last = getAffineDimExpr(numCoordinates, words.getContext());
  for (AffineExpr subscript :
       words.getDims(numCoordinates, words.getNumDims() - numCoordinates)) {
    IntSet line = words.image(join(words.getDims(0, numCoordinates), subscript))
                      .relax()
                      .coalesce();
    // Any corner will do, since the size is measured from it. The good ones are
    // among the lower bounds.
    SetVector<AffineExpr> corners;
    corners.insert(zero);
    for (const IntSet &piece : line.getOverlappingPieces()) {
      IntegerSet constraints = piece.getConstraints();
      for (auto [slack, isEquality] :
           llvm::zip(constraints.getConstraints(), constraints.getEqFlags())) {
        int64_t factor = getLinearFactor(slack, numCoordinates).value_or(0);
        if (factor == 0 || (factor < 0 && !isEquality))
          continue;
        AffineExpr bound = simplifyTerms(last * std::abs(factor) -
                                         slack * (factor > 0 ? 1 : -1));
        if (std::abs(factor) == 1)
          bound = bound - AffineTerms(bound).constant;
        corners.insert(bound.ceilDiv(std::abs(factor)));
      }
    }
    int64_t best = std::numeric_limits<int64_t>::max();
    AffineExpr slot;
    for (AffineExpr corner : corners) {
      Interval range = line.getRange(last - corner);
      if (range.size() < best) {
        best = range.size();
        slot = best == 1 ? zero : subscript - corner - range.min;
      }
    }
    box.shape.push_back(best);
    box.slot.push_back(slot);
  }
  return box;
}

namespace {
/// Finds the differences between words that one processor needs at once.
///
/// The order of events alternates between sequences and loops: level 2k is the
/// sequence at depth k, and level 2k + 1 the loop in it. Where no value lives
/// across a level, its parts are looked at one by one. At the first level that
/// one does, a word is live from its first write to its last read.
class Conflicts {
public:
  /// Live words in more than `maxPieces` polyhedra are taken as their hull.
  Conflicts(ArrayRef<Event> events, unsigned numCoordinates,
            unsigned maxPieces);

  const IntSet &getDifferences() const { return differences; }

private:
  using Group = SmallVector<const Event *>;

  unsigned findOutermostFlow(const Event &read) const;
  void visit(const Group &group, unsigned level);
  void addWindow(const Group &group, unsigned depth, int64_t part);

  ArrayRef<Event> events;
  unsigned numCoordinates;
  unsigned maxPieces;
  unsigned numKeys;
  DenseMap<const Event *, unsigned> outermostFlow;
  IntSet differences;
};
} // namespace

/// The outermost level that separates an instance of `read` from the last write
/// before it.
unsigned Conflicts::findOutermostFlow(const Event &read) const {
  unsigned outermost = 2 * read.getDepth() + 1;
  IntSet remaining = read.points;
  for (unsigned level = outermost; level-- > 0 && !remaining.isEmpty();) {
    unsigned depth = level / 2;
    bool isLoop = level % 2 == 1;
    unsigned count = read.points.getNumDims();
    for (const Event &write : events) {
      unsigned common = getCommonDepth(read.path, write.path);
      bool precedes =
          isLoop ? depth < common
                 : depth == common && write.path[depth] < read.path[depth];
      if (!write.isWrite || !precedes)
        continue;
      IntSet covered =
          write.points.image(write.points.getDims(0, numKeys + depth + isLoop));
      if (isLoop) {
        Exprs dims = covered.getDims(0, numKeys + depth + 2);
        covered = covered.widen(dims.size())
                      .where(dims.back() - dims[numKeys + depth] - 1);
        dims.erase(dims.end() - 2);
        covered = covered.image(dims);
      }
      covered = covered.widen(count);
      if ((remaining & covered).isEmpty())
        continue;
      outermost = level;
      remaining = (remaining - covered).coalesce();
    }
  }
  return outermost;
}

/// Adds the conflicts within one part of a sequence, iteration by iteration.
void Conflicts::addWindow(const Group &group, unsigned depth, int64_t part) {
  unsigned count = numKeys + depth + 1;
  MLIRContext *context = differences.getContext();
  Exprs outer = getDims(context, 0, count - 1);
  AffineExpr loop = getAffineDimExpr(count - 1, context);
  AffineExpr now = getAffineDimExpr(count, context);
  IntSet written = IntSet::empty(context, count);
  IntSet needed = written;
  IntSet running = IntSet::empty(context, depth + 1);
  for (const Event *event : group) {
    if (event->path[depth] != part || event->getDepth() == depth) {
      IntSet always = event->points.image(outer).relax().widen(count);
      if (event->isWrite && event->path[depth] <= part)
        written = written | always;
      if (event->path[depth] == part ||
          (!event->isWrite && event->path[depth] > part))
        needed = needed | always;
      if (event->path[depth] == part)
        running = running | IntSet::universe(context, depth + 1);
      continue;
    }
    IntSet here = event->points.image(join(outer, loop)).relax();
    running = running | here.image(here.getDims(numKeys, depth + 1)).relax();
    here = here.widen(count + 1);
    needed = needed | here.where(loop - now).image(join(outer, now)).relax();
    if (event->isWrite)
      written =
          written | here.where(now - loop).image(join(outer, now)).relax();
  }
  IntSet live =
      (written.coalesce() & needed.coalesce() &
       running.hull().preimage(count, written.getDims(numKeys, depth + 1)))
          .coalesce();
  if (live.getNumPieces() > maxPieces)
    live = live.hull();

  unsigned rank = numKeys - numCoordinates;
  Exprs gaps = live.getDims(live.getNumDims(), rank);
  Exprs shifted = live.getDims();
  for (unsigned k = 0; k < rank; ++k)
    shifted[numCoordinates + k] = shifted[numCoordinates + k] + gaps[k];
  differences = differences | (live.widen(count + rank) &
                               live.preimage(count + rank, shifted))
                                  .image(gaps);
}

void Conflicts::visit(const Group &group, unsigned level) {
  unsigned depth = level / 2;
  bool isCarried = llvm::any_of(group, [&](const Event *event) {
    return !event->isWrite && outermostFlow.lookup(event) <= level;
  });
  // Words that move in one round are in flight together, whatever the flows.
  isCarried |= llvm::any_of(group, [&](const Event *event) {
    return event->isTransfer && event->getDepth() == depth + 1 &&
           level % 2 == 1;
  });
  std::map<int64_t, Group> parts;
  for (const Event *event : group)
    parts[event->path[depth]].push_back(event);
  for (const auto &[part, members] : parts) {
    if (isCarried)
      addWindow(group, depth, part);
    else if (members.front()->getDepth() > depth)
      visit(members, level + 1);
  }
}

Conflicts::Conflicts(ArrayRef<Event> events, unsigned numCoordinates,
                     unsigned maxPieces)
    : events(events), numCoordinates(numCoordinates), maxPieces(maxPieces),
      numKeys(events.front().getNumKeys()),
      differences(IntSet::empty(events.front().points.getContext(),
                                numKeys - numCoordinates)) {
  for (const Event &event : events)
    if (!event.isWrite)
      outermostFlow[&event] = findOutermostFlow(event);
  visit(llvm::to_vector(llvm::make_pointer_range(events)), 0);
}

/// A modulus under which no positive `gap` among `differences` is zero. One
/// past the widest always serves; a few words from far apart may allow much
/// less.
static int64_t findModulus(const IntSet &differences, AffineExpr gap,
                           bool isThorough) {
  constexpr int64_t kMaxTried = 16;
  int64_t widest = differences.getMax(gap);
  if (!isThorough || widest < 4)
    return widest + 1;
  IntSet gaps = differences.where(gap - 1).image(gap).relax().coalesce();
  AffineExpr only = gaps.getDims().front();
  for (int64_t modulus = 2; modulus <= std::min(widest / 2, kMaxTried);
       ++modulus)
    if (gaps.where(-(only % modulus)).isEmpty())
      return modulus;
  return widest + 1;
}

Contraction contractByLifetime(Contraction box, ArrayRef<Event> events,
                               unsigned numCoordinates, bool isThorough) {
  IntSet differences =
      Conflicts(events, numCoordinates, isThorough ? 16 : 6).getDifferences();
  AffineExpr zero = getAffineConstantExpr(0, differences.getContext());
  auto order = llvm::to_vector(llvm::seq<unsigned>(box.shape.size()));
  Contraction best = box;
  for (int attempt = 0; attempt < 2; ++attempt) {
    // Words that agree in the earlier subscripts must differ in this slot.
    Contraction contraction = box;
    IntSet rest = differences;
    for (unsigned k : order) {
      AffineExpr gap = getAffineDimExpr(k, rest.getContext());
      int64_t modulus = findModulus(rest, gap, isThorough);
      // A remainder slows the loops over it, so it has to save something.
      if (modulus + modulus / 4 < box.shape[k]) {
        contraction.shape[k] = modulus;
        contraction.slot[k] =
            getAffineDimExpr(numCoordinates + k, rest.getContext()) % modulus;
      }
      rest = rest.whereEqual(gap, zero);
    }
    if (contraction.getNumWords() < best.getNumWords())
      best = contraction;
    std::reverse(order.begin(), order.end());
  }
  return best;
}

} // namespace mlir::grid

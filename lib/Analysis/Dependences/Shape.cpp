//===- Shape.cpp - The geometry of a dependence ---------------------------===//

#include "Shape.h"

namespace mlir::grid::dependences {

using Kind = DependenceSummary::Kind;
using Boundary = DependenceSummary::Boundary;

bool PairSet::isFunction() const {
  return points.image(join(from, to)).isFunction(from.size());
}

SmallVector<unsigned> findBroadcastDims(const PairSet &ends) {
  return llvm::filter_to_vector(
      llvm::seq<unsigned>(ends.to.size()), [&](unsigned k) {
        return !PairSet{ends.points, ends.from, {ends.to[k]}}.isFunction();
      });
}

namespace {
/// For each coordinate of the shallower end, one of the deeper end that stays
/// at a constant distance from it.
struct Matching {
  SmallVector<unsigned> partners;
  SmallVector<int64_t> distance;
};
} // namespace

/// Being at a constant distance is an equivalence relation, so taking the first
/// free partner never spoils a matching.
static std::optional<Matching> match(const PairSet &ends, bool keepsOrder) {
  bool deepens = ends.from.size() <= ends.to.size();
  const Exprs &shallow = deepens ? ends.from : ends.to;
  const Exprs &deep = deepens ? ends.to : ends.from;
  Matching matching;
  unsigned first = 0;
  for (auto [position, coordinate] : llvm::enumerate(shallow)) {
    for (unsigned k = first; k < deep.size(); ++k) {
      if (llvm::is_contained(matching.partners, k))
        continue;
      Interval gap = ends.points.getRange(deep[k] - coordinate);
      if (gap.min != gap.max)
        continue;
      matching.partners.push_back(k);
      matching.distance.push_back(deepens ? gap.min : -gap.min);
      first = keepsOrder ? k + 1 : 0;
      break;
    }
    if (matching.partners.size() == position)
      return std::nullopt;
  }
  return matching;
}

void classify(const PairSet &ends, unsigned numCommon,
              DependenceSummary &summary) {
  summary.loops = findBroadcastDims(ends);
  summary.kind = summary.loops.empty() ? Kind::General : Kind::Broadcast;
  if (summary.kind == Kind::Broadcast || !ends.reverse().isFunction())
    return;
  std::optional<Matching> ordered = match(ends, /*keepsOrder=*/true);
  if (!ordered) {
    if (match(ends, /*keepsOrder=*/false))
      summary.kind = Kind::Transpose;
  } else if (llvm::equal(ArrayRef(ordered->partners).take_front(numCommon),
                         llvm::seq(numCommon))) {
    summary.kind = Kind::Uniform;
    summary.distance = ordered->distance;
  }
}

Boundary findBoundary(const PairSet &ends, Kind kind) {
  IntSet crossing = ends.points.whereUnequal(ends.from, ends.to);
  if (crossing.isEmpty())
    return Boundary::Nothing;
  bool isNear = true;
  bool isShift = true;
  for (auto [from, to] : llvm::zip_equal(ends.from, ends.to)) {
    Interval offset = crossing.getRange(to - from);
    isNear &= offset.min >= -1 && offset.max <= 1;
    // A shift that is not a multiple of the block size has two offsets.
    isShift &= offset.size() <= (kind == Kind::Broadcast ? 1 : 2);
  }
  return isNear || isShift ? Boundary::Halo : Boundary::Collective;
}

} // namespace mlir::grid::dependences

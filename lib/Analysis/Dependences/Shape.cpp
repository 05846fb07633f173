//===- Shape.cpp - The geometry of a dependence ---------------------------===//

#include "Shape.h"

namespace mlir::grid::dependences {

using Kind = DependenceSummary::Kind;
using Boundary = DependenceSummary::Boundary;

bool Arrows::isFunction() const {
  return points.image(join(from, to)).isFunction(from.size());
}

SmallVector<unsigned> findSpread(const Arrows &arrows) {
  return llvm::filter_to_vector(
      llvm::seq<unsigned>(arrows.to.size()), [&](unsigned k) {
        return !Arrows{arrows.points, arrows.from, {arrows.to[k]}}.isFunction();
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

/// To be at a constant distance is an equivalence, so taking the first partner
/// that is free never spoils a matching.
static std::optional<Matching> match(const Arrows &arrows, bool keepsOrder) {
  bool deepens = arrows.from.size() <= arrows.to.size();
  const Exprs &shallow = deepens ? arrows.from : arrows.to;
  const Exprs &deep = deepens ? arrows.to : arrows.from;
  Matching matching;
  unsigned first = 0;
  for (auto [position, coordinate] : llvm::enumerate(shallow)) {
    for (unsigned k = first; k < deep.size(); ++k) {
      if (llvm::is_contained(matching.partners, k))
        continue;
      Interval gap = arrows.points.getRange(deep[k] - coordinate);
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

void classify(const Arrows &arrows, unsigned numCommon,
              DependenceSummary &summary) {
  summary.loops = findSpread(arrows);
  summary.kind = summary.loops.empty() ? Kind::General : Kind::Broadcast;
  if (summary.kind == Kind::Broadcast || !arrows.reverse().isFunction())
    return;
  std::optional<Matching> ordered = match(arrows, /*keepsOrder=*/true);
  if (!ordered) {
    if (match(arrows, /*keepsOrder=*/false))
      summary.kind = Kind::Transpose;
  } else if (llvm::equal(ArrayRef(ordered->partners).take_front(numCommon),
                         llvm::seq(numCommon))) {
    summary.kind = Kind::Uniform;
    summary.distance = ordered->distance;
  }
}

Boundary findBoundary(const Arrows &arrows, Kind kind) {
  IntSet crossing = arrows.points.whereUnequal(arrows.from, arrows.to);
  if (crossing.isEmpty())
    return Boundary::Nothing;
  bool isNear = true;
  bool isShift = true;
  for (auto [from, to] : llvm::zip_equal(arrows.from, arrows.to)) {
    Interval offset = crossing.getRange(to - from);
    isNear &= offset.min >= -1 && offset.max <= 1;
    // A shift that is no multiple of the blocks has two offsets.
    isShift &= offset.size() <= (kind == Kind::Broadcast ? 1 : 2);
  }
  return isNear || isShift ? Boundary::Halo : Boundary::Collective;
}

} // namespace mlir::grid::dependences

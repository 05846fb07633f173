//===- Margins.cpp - How far a processor computes past its block ----------===//
//
// The exact instances that a block needs are a union that grows with each time.
// Margins that are linear in time hold them in one polyhedron. Each flow asks
// that its source's margin exceed its sink's by the distance between them, so
// the least margins are longest paths.
//
//===----------------------------------------------------------------------===//

#include "Margins.h"

#include "gridloom/Dialect/AffineTerms.h"

#include <numeric>

namespace mlir::grid {

namespace {
/// A flow whose source lies at most `distance` farther out than its sink, and
/// at least `delay` times earlier.
struct Reach {
  unsigned source;
  unsigned sink;
  int64_t distance;
  int64_t delay;
};
} // namespace

/// The least bases that serve with `slope`, unless a cycle outruns it.
static std::optional<SmallVector<int64_t>>
findBases(ArrayRef<Reach> reaches, size_t numStatements, int64_t slope) {
  SmallVector<int64_t> bases(numStatements, 0);
  for (size_t pass = 0; pass <= numStatements; ++pass) {
    bool grew = false;
    for (const Reach &reach : reaches) {
      int64_t needed = bases[reach.sink] + reach.distance - slope * reach.delay;
      grew |= needed > bases[reach.source];
      bases[reach.source] = std::max(bases[reach.source], needed);
    }
    if (!grew)
      return bases;
  }
  return std::nullopt;
}

std::optional<Margins::Side> Margins::findSide(const Model &model,
                                               int64_t sign) const {
  // Blocks of a word or two are narrower than many stencils, so a halo may span
  // several. A broadcast or a transpose spans at least half of all.
  int64_t farthest = std::max(scale, processors.size() * scale / 4);
  SmallVector<Reach> reaches;
  int64_t steepest = 0;
  for (const Dependence &flow : model.flows) {
    unsigned depth = model.getStatement(flow.source).getDepth();
    Exprs sink = flow.pairs.getDims(depth, flow.pairs.getNumDims() - depth);
    AffineExpr delay = sink.front() - flow.pairs.getDims().front();
    AffineExpr gap = positions[flow.source.statement] -
                     positions[flow.sink.statement].replaceDims(sink);
    for (const IntSet &pairs :
         {flow.pairs.where(-delay), flow.pairs.where(delay - 1)}) {
      if (pairs.isEmpty())
        continue;
      int64_t distance = pairs.getMax(gap * sign);
      if (distance > farthest)
        return std::nullopt;
      steepest += std::max<int64_t>(distance, 0);
      reaches.push_back({flow.source.statement, flow.sink.statement, distance,
                         -pairs.getMax(-delay)});
    }
  }
  int64_t slope =
      *llvm::partition_point(llvm::seq(steepest + 1), [&](int64_t tried) {
        return tried < steepest && !findBases(reaches, positions.size(), tried);
      });
  auto bases = findBases(reaches, positions.size(), slope);
  if (!bases)
    return std::nullopt;
  return Side{slope, std::move(*bases)};
}

std::optional<Margins> Margins::find(const Model &model,
                                     ArrayRef<AffineExpr> places) {
  // Keeps positions, which are this times a side of the grid, within 64 bits.
  constexpr int64_t kMaxScale = int64_t{1} << 31;
  Margins margins;
  Interval &all = margins.processors;
  all = {Geometry::kMaxProcessors, 0};
  for (auto [statement, place] : llvm::zip_equal(model.statements, places)) {
    Interval range = statement.domain.getRange(place);
    all = {std::min(all.min, range.min), std::max(all.max, range.max)};
    int64_t divisor = getFraction(place).divisor;
    if (divisor > kMaxScale || std::lcm(margins.scale, divisor) > kMaxScale)
      return std::nullopt;
    margins.scale = std::lcm(margins.scale, divisor);
  }
  if (all.size() == 1)
    return margins;

  for (AffineExpr place : places) {
    auto [dividend, divisor] = getFraction(place);
    AffineExpr position = dividend * (margins.scale / divisor);
    // A statement that only the last processor runs is a boundary condition,
    // and so belongs at the far end of the block.
    margins.positions.push_back(place == all.max ? position + margins.scale - 1
                                                 : position);
  }
  std::optional<Side> below = margins.findSide(model, -1);
  std::optional<Side> above = margins.findSide(model, 1);
  if (!below || !above)
    return std::nullopt;
  margins.below = std::move(*below);
  margins.above = std::move(*above);
  return margins;
}

Exprs Margins::getSlacks(unsigned statement, ArrayRef<AffineExpr> coordinates,
                         AffineExpr processor, AffineExpr remaining) const {
  if (processors.size() == 1)
    return {};
  auto getMargin = [&](const Side &side) {
    return remaining * side.slope + side.bases[statement];
  };
  AffineExpr inBlock =
      positions[statement].replaceDims(coordinates) - processor * scale;
  return {simplifyTerms(inBlock + getMargin(below)),
          simplifyTerms(getMargin(above) + scale - 1 - inBlock)};
}

} // namespace mlir::grid

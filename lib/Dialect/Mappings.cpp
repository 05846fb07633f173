//===- Mappings.cpp - The ways to write a mapping -------------------------===//

#include "gridloom/Dialect/Mappings.h"

#include "gridloom/Dialect/AffineTerms.h"

#include "llvm/Support/MathExtras.h"

namespace mlir::grid {

using Factor = Tiling::Factor;
using Place = Tiling::Place;

llvm::Expected<Attribute> readShorthand(MLIRContext *context, StringRef text,
                                        ArrayRef<std::string> names) {
  llvm::Expected<Shorthand> shorthand = parseShorthand(text, names);
  if (!shorthand)
    return shorthand.takeError();
  if (const auto *tiling = std::get_if<Tiling>(&*shorthand))
    return TilingAttr::get(context, *tiling);
  return DataflowAttr::get(context, std::get<Dataflow>(*shorthand));
}

static int64_t getCoverage(ArrayRef<Factor> factors, unsigned loop) {
  return Tiling{{factors.begin(), factors.end()}}.getProduct(
      [&](const Factor &factor) { return factor.loop == loop; });
}

/// The digit of the first of `factors`, with no division that it can spare.
static AffineExpr getDigit(MLIRContext *context, ArrayRef<Factor> factors,
                           int64_t extent) {
  const Factor &factor = factors.front();
  int64_t stride = getCoverage(factors.drop_front(), factor.loop);
  if (stride >= extent)
    return getAffineConstantExpr(0, context);
  AffineExpr tile = getAffineDimExpr(factor.loop, context).floorDiv(stride);
  return getCoverage(factors, factor.loop) < extent ? tile % factor.size : tile;
}

/// The loops with those of `local` rearranged among themselves, or nothing if
/// that is the source's order. The others have one value in a step.
static SmallVector<unsigned> getOrder(ArrayRef<unsigned> local,
                                      unsigned depth) {
  if (llvm::is_sorted(local))
    return {};
  SmallVector<unsigned> order = llvm::to_vector(llvm::seq(depth));
  const unsigned *next = local.begin();
  for (unsigned &loop : order)
    if (llvm::is_contained(local, loop))
      loop = *next++;
  return order;
}

MappingAttr toMapping(MLIRContext *context, const Tiling &tiling,
                      ArrayRef<int64_t> extents) {
  SmallVector<AffineExpr> place(2, getAffineConstantExpr(0, context));
  SmallVector<AffineExpr> time;
  SmallVector<unsigned> levels;
  SmallVector<unsigned> local;
  for (auto [index, factor] : llvm::enumerate(tiling.factors)) {
    if (factor.size == 1)
      continue;
    AffineExpr digit =
        getDigit(context, ArrayRef(tiling.factors).drop_front(index),
                 extents[factor.loop]);
    if (factor.isSpatial()) {
      AffineExpr &axis = place[factor.place == Place::Row ? 0 : 1];
      axis = axis * factor.size + digit;
    } else if (digit != 0 && factor.place == Place::Time) {
      levels.resize(factor.level + 1, time.size());
      time.push_back(digit);
    } else if (digit != 0) {
      local.push_back(factor.loop);
    }
  }
  levels.resize(tiling.numLevels, time.size());
  return MappingAttr::get(
      context, Curve::None, AffineMap::get(extents.size(), 0, place, context),
      AffineMap::get(extents.size(), place.size(), time, context),
      getOrder(local, extents.size()), levels);
}

namespace {
/// `loop floordiv stride`, with or without a modulus.
struct Digit {
  Factor factor;
  int64_t stride;
  /// What it is multiplied by.
  int64_t weight;
};
} // namespace

/// The digits that `sum` seems to be made of, the most significant first.
static SmallVector<Digit> findDigits(AffineExpr sum, ArrayRef<int64_t> extents,
                                     Place place, unsigned level = 0) {
  SmallVector<Digit> digits;
  for (auto [atom, weight] : AffineTerms(simplifyTerms(sum)).factors) {
    AffineExpr inner = atom;
    uint64_t stride = 1;
    while (inner.getKind() == AffineExprKind::FloorDiv ||
           inner.getKind() == AffineExprKind::Mod) {
      auto [dividend, divisor] = splitDivision(inner);
      if (inner.getKind() == AffineExprKind::FloorDiv)
        stride = llvm::SaturatingMultiply<uint64_t>(stride, divisor);
      inner = dividend;
    }
    if (auto loop = dyn_cast<AffineDimExpr>(inner);
        loop && std::cmp_less(stride, extents[loop.getPosition()]))
      digits.push_back({{loop.getPosition(), 1, place, level},
                        static_cast<int64_t>(stride),
                        weight});
  }
  std::ranges::sort(digits, std::greater(), &Digit::weight);
  return digits;
}

/// Rows go before columns, unless that would put a loop's digits out of order.
static SmallVector<Digit> mergeAxes(ArrayRef<Digit> rows,
                                    ArrayRef<Digit> cols) {
  SmallVector<Digit> digits;
  for (const Digit &row : rows) {
    while (llvm::any_of(cols, [&](const Digit &col) {
      return col.factor.loop == row.factor.loop && col.stride > row.stride;
    }))
      digits.push_back(cols.consume_front());
    digits.push_back(row);
  }
  llvm::append_range(digits, cols);
  return digits;
}

Tiling toTiling(MappingAttr mapping, ArrayRef<int64_t> extents) {
  Tiling tiling{.numLevels = static_cast<unsigned>(mapping.getLevels().size())};
  SmallVector<Digit> digits;
  for (unsigned level : llvm::seq(tiling.numLevels))
    for (AffineExpr entry : mapping.getEntries(level))
      digits.append(findDigits(entry, extents, Place::Time, level));
  ArrayRef<AffineExpr> place = mapping.getPlace().getResults();
  digits.append(mergeAxes(findDigits(place.front(), extents, Place::Row),
                          findDigits(place.back(), extents, Place::Col)));

  // The iterations of each loop that the digits so far leave together.
  SmallVector<int64_t> rest(extents);
  auto add = [&](Factor factor, int64_t stride) {
    if (stride >= rest[factor.loop])
      return;
    factor.size = llvm::divideCeilSigned(rest[factor.loop], stride);
    rest[factor.loop] = stride;
    tiling.factors.push_back(factor);
  };
  for (const Digit &digit : digits)
    add(digit.factor, digit.stride);
  ArrayRef<unsigned> order = mapping.getOrder();
  for (unsigned index : llvm::seq(extents.size()))
    add({order.empty() ? index : order[index], 1, Place::Local}, 1);
  return tiling;
}

MappingAttr substitute(MappingAttr mapping, ArrayRef<AffineExpr> loops) {
  auto replace = [&](AffineMap map) {
    auto results = llvm::map_to_vector(map.getResults(), [&](AffineExpr expr) {
      return simplifyTerms(expr.replaceDims(loops));
    });
    return AffineMap::get(map.getNumDims(), map.getNumSymbols(), results,
                          map.getContext());
  };
  return MappingAttr::get(
      mapping.getContext(), mapping.getCurve(), replace(mapping.getPlace()),
      replace(mapping.getTime()), mapping.getOrder(), mapping.getLevels());
}

} // namespace mlir::grid

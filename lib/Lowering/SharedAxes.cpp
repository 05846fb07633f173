//===- SharedAxes.cpp - Buffers where subscripts share an axis ------------===//
//
// What is read from a layout is only a proposal. A slot's extent is measured on
// the words, and it is taken only if no two words then share a place.
//
//===----------------------------------------------------------------------===//

#include "SharedAxes.h"
#include "Digits.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Polyhedral/Cycles.h"

#include <map>

namespace mlir::grid {

namespace {
/// One term of an axis, which cuts a sum of subscripts into blocks. Its
/// expressions are over the processor and then the subscripts.
struct Cut {
  /// The dimensions in the sum. The first, its pivot, is the longest of those
  /// that move it least.
  SmallVector<unsigned, 2> dims;
  /// The pivot's first value in the processor's block; null for a cyclic cut.
  AffineExpr corner;
  /// Numbers the words of a processor along the pivot.
  AffineExpr slot;
};
} // namespace

/// `value` is that of `term` on the processor. `extents` has one for each
/// dimension.
static std::optional<Cut> getCut(AffineExpr term, AffineExpr value,
                                 ArrayRef<int64_t> extents) {
  SmallVector<Cycle, 2> cycles = findCycles(term);
  auto [index, block] = cycles.empty()
                            ? getFraction(term)
                            : Fraction{cycles[0].index, cycles[0].block};
  AffineTerms sum(index);
  SmallVector<std::pair<int64_t, unsigned>> steps;
  for (auto [atom, factor] : sum.factors) {
    auto dim = dyn_cast<AffineDimExpr>(atom);
    if (!dim)
      return std::nullopt;
    if (factor != 0)
      steps.emplace_back(std::abs(factor), dim.getPosition());
  }
  if (steps.empty())
    return std::nullopt;
  std::ranges::sort(steps, {}, [&](auto step) {
    return std::tuple(step.first, -extents[step.second], step.second);
  });
  Cut cut{llvm::to_vector<2>(llvm::make_second_range(steps))};
  if (!cycles.empty()) {
    cut.slot = index.floorDiv(cycles[0].getPeriod()) * block + index % block;
    return cut;
  }
  AffineExpr pivot = getAffineDimExpr(cut.dims.front(), term.getContext());
  int64_t step = sum.getFactor(pivot);
  AffineExpr least = simplifyTerms(value * block - (index - pivot * step));
  cut.corner = (step > 0 ? least : -least).ceilDiv(std::abs(step));
  cut.slot = pivot - cut.corner;
  return cut;
}

/// Whether `axis` gives a processor one range of one subscript, at most.
static bool isUnshared(AffineExpr axis) {
  llvm::SmallDenseSet<AffineExpr> dims;
  axis.walk([&](AffineExpr part) {
    if (isa<AffineDimExpr>(part))
      dims.insert(part);
  });
  return dims.size() <= 1 && findCycles(axis).empty();
}

bool hasSharedAxis(Value array) {
  return !llvm::all_of(Digits(array).getLayout().getMap().getResults(),
                       isUnshared);
}

/// Reads each coordinate as a number whose digits are the terms of its axis.
static SmallVector<Cut> findCuts(Value array) {
  Digits digits(array);
  AffineMap layout = digits.getLayout().getMap();
  MLIRContext *context = array.getContext();
  Exprs subscripts =
      getDims(context, layout.getNumResults(), layout.getNumDims());
  SmallVector<int64_t> extents(layout.getNumResults());
  llvm::append_range(extents, digits.getShape());
  SmallVector<Cut> cuts;
  for (auto [number, axis] : llvm::enumerate(layout.getResults())) {
    if (isUnshared(axis) || llvm::is_contained(digits.getShape(), 0))
      continue;
    IntSet words = IntSet::box(context, digits.getShape());
    std::multimap<int64_t, std::pair<AffineExpr, int64_t>> byWeight;
    for (auto [term, factor] : AffineTerms(axis).factors)
      if (factor != 0)
        byWeight.emplace(-std::abs(factor), std::pair(term, factor));
    auto terms = llvm::make_second_range(byWeight);
    AffineExpr rest =
        getAffineDimExpr(number, context) - AffineTerms(axis).constant;
    SmallVector<int64_t> firsts;
    for (auto [term, factor] : terms) {
      Interval range = words.getRange(term);
      firsts.push_back(factor > 0 ? range.min : range.max);
      rest = rest - firsts.back() * factor;
    }
    for (auto [entry, first] : llvm::zip_equal(terms, firsts)) {
      auto [term, factor] = entry;
      AffineExpr digit = rest.floorDiv(std::abs(factor));
      if (std::optional<Cut> cut =
              getCut(term.replaceDims(subscripts),
                     digit * (factor > 0 ? 1 : -1) + first, extents))
        cuts.push_back(std::move(*cut));
      rest = rest % std::abs(factor);
    }
  }
  return cuts;
}

/// Gives subscript `k` the slot `offset`, if its `range` is narrower.
static bool narrow(Contraction &contraction, unsigned k, AffineExpr offset,
                   Interval range) {
  if (range.size() < 1 || range.size() >= contraction.shape[k])
    return false;
  contraction.shape[k] = range.size();
  contraction.slot[k] = range.size() == 1
                            ? getAffineConstantExpr(0, offset.getContext())
                            : offset - range.min;
  return true;
}

Contraction contractToBlocks(Contraction box, const IntSet &words,
                             Value array) {
  unsigned rank = box.shape.size();
  unsigned numCoordinates = words.getNumDims() - rank;
  auto propose = [&](unsigned dim, AffineExpr offset) {
    Contraction contraction = box;
    if (narrow(contraction, dim - numCoordinates, offset,
               words.getRange(offset)) &&
        words
            .image(join(words.getDims(0, numCoordinates), contraction.slot,
                        words.getDims(numCoordinates, rank)))
            .isFunction(numCoordinates + rank))
      box = std::move(contraction);
  };
  for (const Cut &cut : findCuts(array)) {
    propose(cut.dims.front(), cut.slot);
    // A block of a flattened index may straddle two rows, and its offset alone
    // still tells its words apart.
    for (unsigned dim : llvm::drop_begin(cut.dims))
      propose(dim, getAffineConstantExpr(0, array.getContext()));
  }
  return box;
}

Exprs getSharedCorners(Value array) {
  Exprs corners;
  for (const Cut &cut : findCuts(array))
    if (cut.corner && cut.dims.size() == 1)
      corners.push_back(cut.corner);
  return corners;
}

Contraction contractToCorners(Contraction box, ArrayRef<Event> events,
                              ArrayRef<AffineExpr> corners, bool isThorough) {
  unsigned rank = box.shape.size();
  const IntSet &first = events.front().points;
  if (corners.empty() || first.isEmpty())
    return box;
  unsigned numCoordinates = events.front().getNumKeys() - rank;
  Exprs processor = first.getDims(0, numCoordinates);
  SmallVector<int64_t> point = first.getSomePoint();
  IntSet onOne = first.whereEqual(
      processor,
      getAffineConstantExprs(ArrayRef(point).take_front(numCoordinates),
                             first.getContext()));
  for (auto [k, subscript] :
       llvm::enumerate(first.getDims(numCoordinates, rank))) {
    // No corner can do better than what one processor needs.
    int64_t least = onOne.getRange(subscript).size();
    for (AffineExpr corner : corners) {
      if (box.shape[k] <= (isThorough ? least : 2 * least - 1))
        break;
      Interval all = first.getRange(subscript - corner);
      for (const Event &event : events.drop_front()) {
        if (all.size() >= box.shape[k])
          break;
        Interval own = event.points.getRange(subscript - corner);
        all = {std::min(all.min, own.min), std::max(all.max, own.max)};
      }
      narrow(box, k, subscript - corner, all);
    }
  }
  return box;
}

} // namespace mlir::grid

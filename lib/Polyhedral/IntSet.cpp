//===- IntSet.cpp - Sets of integer points --------------------------------===//

#include "IslBridge.h"

#include "gridloom/Dialect/AffineTerms.h"

#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/point.h>

#include <utility>

namespace mlir::grid {

Exprs getDims(MLIRContext *context, unsigned first, unsigned count) {
  Exprs dims;
  for (unsigned k = 0; k < count; ++k)
    dims.push_back(getAffineDimExpr(first + k, context));
  return dims;
}

Exprs applyMap(AffineMap map, ArrayRef<AffineExpr> dims,
               ArrayRef<AffineExpr> symbols) {
  return llvm::map_to_vector(map.getResults(), [&](AffineExpr result) {
    return result.replaceDimsAndSymbols(dims, symbols);
  });
}

static isl_space *getSpace(unsigned numDims) {
  return isl_space_set_alloc(IslBridge::getContext(), 0, numDims);
}

IntSet IntSet::universe(MLIRContext *context, unsigned numDims) {
  return {context, numDims, isl_set_universe(getSpace(numDims))};
}

IntSet IntSet::empty(MLIRContext *context, unsigned numDims) {
  return {context, numDims, isl_set_empty(getSpace(numDims))};
}

IntSet IntSet::box(MLIRContext *context, ArrayRef<int64_t> extents) {
  IntSet points = universe(context, extents.size());
  for (auto [dim, extent] : llvm::zip(points.getDims(), extents))
    points = points.where(dim).where(extent - 1 - dim);
  return points;
}

IntSet IntSet::get(IntegerSet set) {
  IntSet points = universe(set.getContext(), set.getNumInputs());
  Exprs symbols = points.getDims(set.getNumDims(), set.getNumSymbols());
  AffineExpr zero = getAffineConstantExpr(0, set.getContext());
  for (auto [constraint, isEquality] :
       llvm::zip(set.getConstraints(), set.getEqFlags())) {
    AffineExpr slack = constraint.replaceSymbols(symbols);
    points = isEquality ? points.whereEqual(slack, zero) : points.where(slack);
  }
  return points;
}

IntSet::IntSet(MLIRContext *context, unsigned numDims, isl_set *set)
    : context(context), numDims(numDims), set(set) {
  IslBridge::collectError();
}

IntSet::IntSet(const IntSet &other)
    : context(other.context), numDims(other.numDims),
      set(isl_set_copy(other.set)) {}

IntSet::IntSet(IntSet &&other) noexcept
    : context(other.context), numDims(other.numDims),
      set(std::exchange(other.set, nullptr)) {}

IntSet &IntSet::operator=(IntSet other) noexcept {
  context = other.context;
  numDims = other.numDims;
  std::swap(set, other.set);
  return *this;
}

IntSet::~IntSet() { isl_set_free(set); }

unsigned IntSet::getNumPieces() const {
  return std::max(0, isl_set_n_basic_set(set));
}

IntSet IntSet::operator&(const IntSet &other) const {
  return {context, numDims,
          isl_set_intersect(isl_set_copy(set), isl_set_copy(other.set))};
}

IntSet IntSet::operator|(const IntSet &other) const {
  return {context, numDims,
          isl_set_union(isl_set_copy(set), isl_set_copy(other.set))};
}

IntSet IntSet::operator-(const IntSet &other) const {
  return {context, numDims,
          isl_set_subtract(isl_set_copy(set), isl_set_copy(other.set))};
}

/// Consumes `set`, and adds `slack >= 0` or `slack == 0` to it.
static isl_set *constrain(isl_set *set, AffineExpr slack, unsigned numDims,
                          bool isEquality) {
  isl_aff *aff = IslBridge::toAff(slack, numDims);
  isl_basic_set *holds =
      isEquality ? isl_aff_zero_basic_set(aff)
                 : isl_aff_neg_basic_set(
                       isl_aff_add_constant_si(isl_aff_neg(aff), -1));
  return isl_set_intersect(set, isl_set_from_basic_set(holds));
}

IntSet IntSet::where(AffineExpr slack) const {
  return {context, numDims,
          constrain(isl_set_copy(set), slack, numDims, /*isEquality=*/false)};
}

IntSet IntSet::whereWithin(AffineExpr value, const Bounds &bounds) const {
  IntSet points = *this;
  for (AffineExpr bound : bounds.lower)
    points = points.where(value - bound);
  for (AffineExpr bound : bounds.upper)
    points = points.where(bound - value - 1);
  return points;
}

IntSet IntSet::whereEqual(ArrayRef<AffineExpr> a,
                          ArrayRef<AffineExpr> b) const {
  isl_set *equal = isl_set_universe(getSpace(numDims));
  for (auto [left, right] : llvm::zip_equal(a, b))
    if (left != right)
      equal = constrain(equal, left - right, numDims, /*isEquality=*/true);
  return {context, numDims, isl_set_intersect(isl_set_copy(set), equal)};
}

IntSet IntSet::whereUnequal(ArrayRef<AffineExpr> a,
                            ArrayRef<AffineExpr> b) const {
  return whereBefore(a, b) | whereBefore(b, a);
}

IntSet IntSet::whereBefore(ArrayRef<AffineExpr> a,
                           ArrayRef<AffineExpr> b) const {
  IntSet before = empty(context, numDims);
  IntSet tied = *this;
  for (auto [left, right] : llvm::zip_equal(a, b)) {
    if (left == right)
      continue;
    if (auto gap = dyn_cast<AffineConstantExpr>(right - left))
      return gap.getValue() > 0 ? before | tied : before;
    if (IntSet less = tied.where(right - left - 1); !less.isEmpty())
      before = before | less;
    tied = tied.whereEqual(left, right);
    if (isl_set_plain_is_empty(tied.set) != isl_bool_false)
      break;
  }
  return before;
}

IntSet IntSet::image(ArrayRef<AffineExpr> exprs) const {
  isl_map *map = isl_map_from_multi_aff(IslBridge::toMultiAff(exprs, numDims));
  return {context, static_cast<unsigned>(exprs.size()),
          isl_set_apply(isl_set_copy(set), map)};
}

IntSet IntSet::preimage(unsigned count, ArrayRef<AffineExpr> exprs) const {
  return {context, count,
          isl_set_preimage_multi_aff(isl_set_copy(set),
                                     IslBridge::toMultiAff(exprs, count))};
}

IntSet IntSet::widen(unsigned count) const {
  return {context, count,
          isl_set_add_dims(isl_set_copy(set), isl_dim_set, count - numDims)};
}

IntSet IntSet::lexMin(unsigned numKeys) const {
  return {context, numDims,
          IslBridge::flatten(isl_map_lexmin(IslBridge::toMap(*this, numKeys)))};
}

IntSet IntSet::coalesce() const {
  return {context, numDims, isl_set_coalesce(isl_set_copy(set))};
}

IntSet IntSet::tighten() const {
  return {context, numDims, isl_set_detect_equalities(isl_set_copy(set))};
}

IntSet IntSet::gist(const IntSet &known) const {
  return {context, numDims,
          isl_set_gist(isl_set_copy(set), isl_set_copy(known.set))};
}

SmallVector<IntSet, 2> IntSet::getPieces() const {
  return IntSet(context, numDims,
                isl_set_make_disjoint(isl_set_compute_divs(isl_set_copy(set))))
      .getOverlappingPieces();
}

SmallVector<IntSet, 2> IntSet::getOverlappingPieces() const {
  isl_basic_set_list *list = isl_set_get_basic_set_list(set);
  SmallVector<IntSet, 2> pieces;
  for (int k = 0, end = isl_basic_set_list_size(list); k < end; ++k) {
    IntSet piece(context, numDims,
                 isl_set_from_basic_set(isl_basic_set_remove_redundancies(
                     isl_basic_set_list_get_at(list, k))));
    if (!piece.isEmpty())
      pieces.push_back(std::move(piece));
  }
  isl_basic_set_list_free(list);
  return pieces;
}

IntegerSet IntSet::getConstraints() const {
  if (getNumPieces() == 0)
    return IntegerSet::getEmptySet(numDims, 0, context);
  isl_basic_set_list *pieces = isl_set_get_basic_set_list(set);
  isl_basic_set *piece = isl_basic_set_list_get_at(pieces, 0);
  isl_constraint_list *list = isl_basic_set_get_constraint_list(piece);

  struct Row {
    AffineExpr slack;
    bool isEquality;
    /// The last dimension, the size of its factor, and whether that is
    /// negative, so that matching lower and upper bounds end up side by side.
    std::tuple<int, int64_t, bool, int> key;
  };
  SmallVector<Row> rows;
  for (int k = 0, end = isl_constraint_list_size(list); k < end; ++k) {
    isl_constraint *constraint = isl_constraint_list_get_at(list, k);
    if (isl_constraint_is_div_constraint(constraint) == isl_bool_false) {
      Row &row = rows.emplace_back();
      row.slack = simplifyAffineExpr(
          IslBridge::toExpr(isl_constraint_get_aff(constraint), context),
          numDims, 0);
      row.isEquality = isl_constraint_is_equality(constraint) == isl_bool_true;
      for (int dim = 0; std::cmp_less(dim, numDims); ++dim) {
        if (!row.slack.isFunctionOfDim(dim))
          continue;
        int64_t factor = getLinearFactor(row.slack, dim).value_or(0);
        row.key = {dim, std::abs(factor), factor < 0, k};
      }
    }
    isl_constraint_free(constraint);
  }
  isl_constraint_list_free(list);
  isl_basic_set_free(piece);
  isl_basic_set_list_free(pieces);

  if (rows.empty())
    rows.push_back({getAffineConstantExpr(0, context), true, {}});
  llvm::sort(rows, [](const Row &a, const Row &b) { return a.key < b.key; });
  return IntegerSet::get(
      numDims, 0,
      llvm::map_to_vector(rows, [](const Row &row) { return row.slack; }),
      llvm::map_to_vector(rows, [](const Row &row) { return row.isEquality; }));
}

IntSet IntSet::relax() const {
  return {context, numDims, isl_set_remove_divs(isl_set_copy(set))};
}

IntSet IntSet::hull() const {
  isl_basic_set *hull =
      isl_set_simple_hull(isl_set_remove_divs(isl_set_copy(set)));
  return {context, numDims, isl_set_from_basic_set(hull)};
}

IntSet IntSet::shadow(unsigned count) const {
  unsigned first = std::max(count, 1U) - 1;
  isl_set *flat = isl_set_remove_divs_involving_dims(
      isl_set_remove_unknown_divs(isl_set_copy(set)), isl_dim_set, first,
      numDims - first);
  return {context, count,
          isl_set_remove_dims(flat, isl_dim_set, count, numDims - count)};
}

IntSet IntSet::getOuterConstraints(unsigned count) const {
  isl_set *outer = isl_set_drop_constraints_involving_dims(
      isl_set_copy(set), isl_dim_set, count, numDims - count);
  return {context, count,
          isl_set_remove_dims(outer, isl_dim_set, count, numDims - count)};
}

bool IntSet::isEmpty() const { return isl_set_is_empty(set) != isl_bool_false; }

bool IntSet::hasUnequal(ArrayRef<AffineExpr> a, ArrayRef<AffineExpr> b) const {
  return llvm::any_of(llvm::zip_equal(a, b), [&](auto pair) {
    auto [left, right] = pair;
    return left != right && (!where(left - right - 1).isEmpty() ||
                             !where(right - left - 1).isEmpty());
  });
}

bool IntSet::isSubsetOf(const IntSet &other) const {
  return isl_set_is_subset(set, other.set) != isl_bool_false;
}

bool IntSet::isFunction(unsigned numKeys) const {
  isl_map *map = IslBridge::toMap(*this, numKeys);
  isl_bool single = isl_map_is_single_valued(map);
  isl_map_free(map);
  return single != isl_bool_false;
}

int64_t IntSet::getMax(AffineExpr expr) const {
  isl_aff *aff = IslBridge::toAff(expr, numDims);
  isl_val *max = isl_set_max_val(set, aff);
  isl_aff_free(aff);
  // The maximum over no points is not a number; 0 serves callers as well.
  if (isl_val_is_nan(max) == isl_bool_true)
    max = isl_val_set_si(max, 0);
  return IslBridge::toInteger(max);
}

Interval IntSet::getRange(AffineExpr expr) const {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return {constant.getValue(), constant.getValue()};
  return {-getMax(-expr), getMax(expr)};
}

SmallVector<int64_t> IntSet::getFirstPoint() const {
  isl_point *point = isl_set_sample_point(isl_set_lexmin(isl_set_copy(set)));
  SmallVector<int64_t> coordinates;
  for (int k = 0; std::cmp_less(k, numDims); ++k)
    coordinates.push_back(IslBridge::toInteger(
        isl_point_get_coordinate_val(point, isl_dim_set, k)));
  isl_point_free(point);
  return coordinates;
}

AffineExpr IntSet::simplify(AffineExpr expr) const {
  isl_aff *aff =
      isl_aff_gist(IslBridge::toAff(expr, numDims), isl_set_copy(set));
  return simplifyAffineExpr(IslBridge::toExpr(aff, context), numDims, 0);
}

} // namespace mlir::grid

//===- IntSet.cpp - Sets of integer points --------------------------------===//

#include "Conjunction.h"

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

static unsigned countDims(isl_set *set) {
  return std::max(0, isl_set_dim(set, isl_dim_set));
}

/// Runs `compute` for a result with as many dimensions as `first`.
template <typename Compute, typename... Inputs>
static IntSet apply(Compute compute, const IntSet &first,
                    const Inputs &...rest) {
  return IslBridge::derive(first.getContext(), first.getNumDims(), compute,
                           first, rest...);
}

template <typename Compute, typename... Inputs>
static auto memoize(Compute compute, const Inputs &...inputs) {
  return SetEngine::getCurrent().memoize(+compute, inputs...);
}

IntSet IntSet::universe(MLIRContext *context, unsigned numDims) {
  return IslBridge::derive(
      context, numDims,
      [](unsigned count) { return isl_set_universe(getSpace(count)); },
      numDims);
}

IntSet IntSet::empty(MLIRContext *context, unsigned numDims) {
  return IslBridge::derive(
      context, numDims,
      [](unsigned count) { return isl_set_empty(getSpace(count)); }, numDims);
}

IntSet IntSet::box(MLIRContext *context, ArrayRef<int64_t> extents) {
  auto compute = [](MLIRContext *context, ArrayRef<int64_t> extents) {
    Conjunction inside;
    for (auto [position, extent] : llvm::enumerate(extents)) {
      inside.add(getAffineDimExpr(position, context));
      inside.add(extent - 1 - getAffineDimExpr(position, context));
    }
    return inside.restrict(isl_set_universe(getSpace(extents.size())));
  };
  return IslBridge::derive(context, extents.size(), compute, context, extents);
}

IntSet IntSet::get(IntegerSet set) {
  auto compute = [](IntegerSet set) {
    Conjunction all;
    Exprs symbols =
        grid::getDims(set.getContext(), set.getNumDims(), set.getNumSymbols());
    for (auto [slack, isEquality] :
         llvm::zip(set.getConstraints(), set.getEqFlags()))
      all.add(slack.replaceSymbols(symbols), isEquality);
    return all.restrict(isl_set_universe(getSpace(set.getNumInputs())));
  };
  return IslBridge::derive(set.getContext(), set.getNumInputs(), compute, set);
}

unsigned IntSet::getNumPieces() const { return node ? node->numPieces : 0; }

IntSet IntSet::operator&(const IntSet &other) const {
  return apply(isl_set_intersect, *this, other);
}

IntSet IntSet::operator|(const IntSet &other) const {
  return apply(isl_set_union, *this, other);
}

IntSet IntSet::operator-(const IntSet &other) const {
  return apply(isl_set_subtract, *this, other);
}

IntSet IntSet::where(ArrayRef<AffineExpr> slacks) const {
  auto compute = [](isl_set *set, ArrayRef<AffineExpr> slacks) {
    Conjunction all;
    for (AffineExpr slack : slacks)
      all.add(slack);
    return all.restrict(set);
  };
  return apply(compute, *this, slacks);
}

IntSet IntSet::whereWithin(AffineExpr value, const Bounds &bounds) const {
  auto compute = [](isl_set *points, AffineExpr value,
                    ArrayRef<AffineExpr> lower, ArrayRef<AffineExpr> upper) {
    Conjunction within;
    for (AffineExpr bound : lower)
      within.add(value - bound);
    for (AffineExpr bound : upper)
      within.add(bound - value - 1);
    return within.restrict(points);
  };
  return apply(compute, *this, value, ArrayRef(bounds.lower),
               ArrayRef(bounds.upper));
}

IntSet IntSet::whereEqual(ArrayRef<AffineExpr> a,
                          ArrayRef<AffineExpr> b) const {
  auto compute = [](isl_set *set, ArrayRef<AffineExpr> a,
                    ArrayRef<AffineExpr> b) {
    Conjunction equal;
    for (auto [left, right] : llvm::zip_equal(a, b))
      if (left != right)
        equal.add(left - right, /*isEquality=*/true);
    return equal.restrict(set);
  };
  return a == b ? *this : apply(compute, *this, a, b);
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
    if (tied.getNumPieces() == 0)
      break;
  }
  return before;
}

IntSet IntSet::image(ArrayRef<AffineExpr> exprs) const {
  auto compute = [](isl_set *set, ArrayRef<AffineExpr> exprs) {
    isl_multi_aff *map = IslBridge::toMultiAff(exprs, countDims(set));
    return isl_set_apply(set, isl_map_from_multi_aff(map));
  };
  return IslBridge::derive(context, exprs.size(), compute, *this, exprs);
}

IntSet IntSet::preimage(unsigned count, ArrayRef<AffineExpr> exprs) const {
  auto compute = [](isl_set *set, unsigned count, ArrayRef<AffineExpr> exprs) {
    return isl_set_preimage_multi_aff(set, IslBridge::toMultiAff(exprs, count));
  };
  return IslBridge::derive(context, count, compute, *this, count, exprs);
}

IntSet IntSet::widen(unsigned count) const {
  if (count == numDims)
    return *this;
  return IslBridge::derive(context, count, isl_set_add_dims, *this, isl_dim_set,
                           count - numDims);
}

IntSet IntSet::lexMin(unsigned numKeys) const {
  auto compute = [](isl_set *set, unsigned numKeys) {
    return IslBridge::flatten(isl_map_lexmin(IslBridge::toMap(set, numKeys)));
  };
  return apply(compute, *this, numKeys);
}

IntSet IntSet::coalesce() const { return apply(isl_set_coalesce, *this); }

IntSet IntSet::tighten() const {
  return apply(isl_set_detect_equalities, *this);
}

IntSet IntSet::gist(const IntSet &known) const {
  return apply(isl_set_gist, *this, known);
}

IntSet IntSet::prune(const IntSet &known) const {
  auto compute = [](isl_set *set, isl_set *known) {
    return isl_set_from_basic_set(
        isl_basic_set_remove_redundancies(isl_basic_set_intersect(
            IslBridge::getFirstPiece(set), IslBridge::getFirstPiece(known))));
  };
  return apply(compute, *this, known);
}

SmallVector<IntSet, 2> IntSet::getPieces() const {
  auto compute = [](isl_set *set) {
    return isl_set_make_disjoint(isl_set_compute_divs(set));
  };
  return apply(compute, *this).getOverlappingPieces();
}

SmallVector<IntSet, 2> IntSet::getOverlappingPieces() const {
  auto compute = [](isl_set *set) {
    set = isl_set_compute_divs(set);
    isl_basic_set_list *list = isl_set_get_basic_set_list(set);
    SmallVector<isl_set *> pieces;
    for (int k = 0, end = isl_basic_set_list_size(list); k < end; ++k) {
      isl_set *piece = isl_set_from_basic_set(isl_basic_set_remove_redundancies(
          isl_basic_set_list_get_at(list, k)));
      if (isl_set_is_empty(piece) == isl_bool_false)
        pieces.push_back(piece);
      else
        isl_set_free(piece);
    }
    isl_basic_set_list_free(list);
    isl_set_free(set);
    return pieces;
  };
  return llvm::map_to_vector<2>(
      memoize(compute, *this).value_or(SetList()),
      [&](const SetRef &piece) { return IntSet(context, numDims, piece); });
}

/// Consumes `set`.
static IntegerSet readConstraints(isl_set *set, MLIRContext *context) {
  unsigned numDims = countDims(set);
  bool isEmpty = isl_set_n_basic_set(set) <= 0;
  isl_basic_set *piece = IslBridge::getFirstPiece(set);
  if (isEmpty) {
    isl_basic_set_free(piece);
    return IntegerSet::getEmptySet(numDims, 0, context);
  }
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

  if (rows.empty())
    rows.push_back({getAffineConstantExpr(0, context), true, {}});
  llvm::sort(rows, [](const Row &a, const Row &b) { return a.key < b.key; });
  return IntegerSet::get(
      numDims, 0,
      llvm::map_to_vector(rows, [](const Row &row) { return row.slack; }),
      llvm::map_to_vector(rows, [](const Row &row) { return row.isEquality; }));
}

IntegerSet IntSet::getConstraints() const {
  std::optional<IntegerSet> found = memoize(readConstraints, *this, context);
  return found ? *found : IntegerSet::getEmptySet(numDims, 0, context);
}

IntSet IntSet::relax() const { return apply(isl_set_remove_divs, *this); }

IntSet IntSet::hull() const {
  auto compute = [](isl_set *set) {
    return isl_set_from_basic_set(
        isl_set_simple_hull(isl_set_remove_divs(set)));
  };
  return apply(compute, *this);
}

IntSet IntSet::shadow(unsigned count) const {
  auto compute = [](isl_set *set, unsigned count) {
    unsigned all = countDims(set);
    unsigned first = std::max(count, 1U) - 1;
    isl_set *flat = isl_set_remove_divs_involving_dims(
        isl_set_remove_unknown_divs(set), isl_dim_set, first, all - first);
    return isl_set_remove_dims(flat, isl_dim_set, count, all - count);
  };
  return IslBridge::derive(context, count, compute, *this, count);
}

IntSet IntSet::getOuterConstraints(unsigned count) const {
  auto compute = [](isl_set *set, unsigned count) {
    unsigned inner = countDims(set) - count;
    return isl_set_remove_dims(
        isl_set_drop_constraints_involving_dims(set, isl_dim_set, count, inner),
        isl_dim_set, count, inner);
  };
  return IslBridge::derive(context, count, compute, *this, count);
}

bool IntSet::isEmpty() const {
  auto compute = [](isl_set *set) {
    isl_bool answer = isl_set_is_empty(set);
    isl_set_free(set);
    return answer;
  };
  return getNumPieces() == 0 || memoize(compute, *this) != isl_bool_false;
}

bool IntSet::hasUnequal(ArrayRef<AffineExpr> a, ArrayRef<AffineExpr> b) const {
  return llvm::any_of(llvm::zip_equal(a, b), [&](auto pair) {
    auto [left, right] = pair;
    return left != right && (!where(left - right - 1).isEmpty() ||
                             !where(right - left - 1).isEmpty());
  });
}

bool IntSet::isSubsetOf(const IntSet &other) const {
  auto compute = [](isl_set *part, isl_set *whole) {
    isl_bool answer = isl_set_is_subset(part, whole);
    isl_set_free(part);
    isl_set_free(whole);
    return answer;
  };
  return node == other.node || memoize(compute, *this, other) != isl_bool_false;
}

bool IntSet::isFunction(unsigned numKeys) const {
  auto compute = [](isl_set *set, unsigned numKeys) {
    isl_map *map = IslBridge::toMap(set, numKeys);
    isl_bool answer = isl_map_is_single_valued(map);
    isl_map_free(map);
    return answer;
  };
  return memoize(compute, *this, numKeys) != isl_bool_false;
}

AffineExpr IntSet::solve(unsigned dim, unsigned numKeys) const {
  auto compute = [](isl_set *set, unsigned dim, unsigned numKeys,
                    MLIRContext *context) {
    isl_pw_multi_aff *all =
        isl_pw_multi_aff_from_map(IslBridge::toMap(set, numKeys));
    isl_pw_aff *one = isl_pw_aff_coalesce(
        isl_pw_multi_aff_get_at(all, static_cast<int>(dim - numKeys)));
    one = isl_pw_aff_gist(one, isl_pw_multi_aff_domain(all));
    if (isl_pw_aff_isa_aff(one) == isl_bool_true)
      return IslBridge::toExpr(isl_pw_aff_as_aff(one), context);
    isl_pw_aff_free(one);
    return AffineExpr();
  };
  return memoize(compute, *this, dim, numKeys, context).value_or(AffineExpr());
}

int64_t IntSet::getMax(AffineExpr expr) const {
  auto compute = [](isl_set *set, AffineExpr expr) {
    isl_aff *aff = IslBridge::toAff(expr, countDims(set));
    isl_val *max = isl_set_max_val(set, aff);
    isl_aff_free(aff);
    isl_set_free(set);
    // The maximum over no points is not a number; 0 serves callers as well.
    if (isl_val_is_nan(max) == isl_bool_true)
      max = isl_val_set_si(max, 0);
    return IslBridge::toInteger(max);
  };
  return memoize(compute, *this, expr).value_or(0);
}

Interval IntSet::getRange(AffineExpr expr) const {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return {constant.getValue(), constant.getValue()};
  return {-getMax(-expr), getMax(expr)};
}

int64_t IntSet::count() const {
  if (isEmpty())
    return 0;
  int64_t volume = 1;
  IntSet box = universe(context, numDims);
  for (AffineExpr dim : getDims()) {
    Interval range = getRange(dim);
    volume = llvm::SaturatingMultiply<uint64_t>(volume, range.size());
    box = box.where({dim - range.min, range.max - dim});
  }
  auto compute = [](isl_set *set) {
    isl_val *count = isl_set_count_val(set);
    isl_set_free(set);
    return IslBridge::toInteger(count);
  };
  return box.isSubsetOf(*this) ? volume : memoize(compute, *this).value_or(0);
}

SmallVector<int64_t> IntSet::getFirstPoint() const {
  return apply(isl_set_lexmin, *this).getSomePoint();
}

SmallVector<int64_t> IntSet::getSomePoint() const {
  auto compute = [](isl_set *set) {
    SmallVector<int64_t, 0> coordinates(countDims(set));
    isl_point *point = isl_set_sample_point(set);
    for (auto [k, coordinate] : llvm::enumerate(coordinates))
      coordinate = IslBridge::toInteger(isl_point_get_coordinate_val(
          point, isl_dim_set, static_cast<int>(k)));
    isl_point_free(point);
    return coordinates;
  };
  return memoize(compute, *this).value_or(SmallVector<int64_t, 0>(numDims));
}

AffineExpr IntSet::simplify(AffineExpr expr) const {
  auto compute = [](isl_set *set, AffineExpr expr) {
    unsigned count = countDims(set);
    isl_aff *aff = isl_aff_gist(IslBridge::toAff(expr, count), set);
    return simplifyAffineExpr(IslBridge::toExpr(aff, expr.getContext()), count,
                              0);
  };
  return memoize(compute, *this, expr).value_or(expr);
}

} // namespace mlir::grid

//===- IslBridge.cpp - Between isl's objects and MLIR's -------------------===//

#include "IslBridge.h"

#include "gridloom/Dialect/AffineTerms.h"

namespace mlir::grid {

isl_aff *IslBridge::toAff(AffineExpr expr, unsigned numDims) {
  isl_ctx *context = getContext();
  auto number = [&](int64_t value) {
    return isl_val_int_from_si(context, value);
  };
  AffineTerms terms(expr);
  isl_aff *sum = isl_aff_val_on_domain(
      isl_local_space_from_space(isl_space_set_alloc(context, 0, numDims)),
      number(terms.constant));
  for (auto [atom, factor] : terms.factors)
    if (auto dim = dyn_cast<AffineDimExpr>(atom))
      sum = isl_aff_set_coefficient_val(
          sum, isl_dim_in, static_cast<int>(dim.getPosition()), number(factor));
  for (auto [atom, factor] : terms.factors) {
    auto division = dyn_cast<AffineBinaryOpExpr>(atom);
    if (!division)
      continue;
    isl_aff *term = toAff(division.getLHS(), numDims);
    isl_val *divisor =
        number(cast<AffineConstantExpr>(division.getRHS()).getValue());
    if (atom.getKind() == AffineExprKind::Mod)
      term = isl_aff_mod_val(term, divisor);
    else if (atom.getKind() == AffineExprKind::FloorDiv)
      term = isl_aff_floor(isl_aff_scale_down_val(term, divisor));
    else
      term = isl_aff_ceil(isl_aff_scale_down_val(term, divisor));
    sum = isl_aff_add(sum, isl_aff_scale_val(term, number(factor)));
  }
  return sum;
}

isl_multi_aff *IslBridge::toMultiAff(ArrayRef<AffineExpr> exprs,
                                     unsigned numDims) {
  isl_aff_list *list =
      isl_aff_list_alloc(getContext(), static_cast<int>(exprs.size()));
  for (AffineExpr expr : exprs)
    list = isl_aff_list_add(list, toAff(expr, numDims));
  return isl_multi_aff_from_aff_list(
      isl_space_alloc(getContext(), 0, numDims, exprs.size()), list);
}

isl_map *IslBridge::toMap(isl_set *set, unsigned numKeys) {
  return isl_map_move_dims(isl_map_from_range(set), isl_dim_in, 0, isl_dim_out,
                           0, numKeys);
}

isl_basic_set *IslBridge::getFirstPiece(isl_set *set) {
  isl_basic_set_list *pieces = isl_set_get_basic_set_list(set);
  isl_basic_set *first = isl_basic_set_list_size(pieces) > 0
                             ? isl_basic_set_list_get_at(pieces, 0)
                             : isl_basic_set_empty(isl_set_get_space(set));
  isl_basic_set_list_free(pieces);
  isl_set_free(set);
  return first;
}

isl_set *IslBridge::flatten(isl_map *map) {
  return isl_set_reset_tuple_id(isl_set_flatten(isl_map_wrap(map)));
}

int64_t IslBridge::toInteger(isl_val *value) {
  // Headroom for the sums and small multiples that callers form.
  constexpr long kLimit = long{1} << 60;
  isl_bool isInteger = isl_val_is_int(value);
  if (isInteger == isl_bool_false)
    isl_handle_error(getContext(), isl_error_invalid,
                     "expected a finite integer", __FILE_NAME__, __LINE__);
  bool fits = isInteger == isl_bool_true && isl_val_cmp_si(value, kLimit) < 0 &&
              isl_val_cmp_si(value, -kLimit) > 0;
  int64_t number = fits ? isl_val_get_num_si(value) : 0;
  isl_val_free(value);
  if (isInteger == isl_bool_true && !fits)
    SetEngine::getCurrent().reportOverflow();
  return number;
}

AffineExpr IslBridge::toExpr(isl_aff *aff, MLIRContext *context) {
  isl_val *scale = isl_aff_get_denominator_val(aff);
  aff = isl_aff_scale_val(aff, isl_val_copy(scale));
  int64_t denominator = std::max<int64_t>(1, toInteger(scale));

  AffineExpr sum = getAffineConstantExpr(0, context);
  for (int k = 0, end = isl_aff_dim(aff, isl_dim_in); k < end; ++k)
    sum = sum + getAffineDimExpr(k, context) *
                    toInteger(isl_aff_get_coefficient_val(aff, isl_dim_in, k));
  for (int k = 0, end = isl_aff_dim(aff, isl_dim_div); k < end; ++k)
    if (int64_t factor =
            toInteger(isl_aff_get_coefficient_val(aff, isl_dim_div, k)))
      sum = sum + toExpr(isl_aff_get_div(aff, k), context) * factor;
  sum = sum + toInteger(isl_aff_get_constant_val(aff));
  isl_aff_free(aff);
  return sum.floorDiv(denominator);
}

} // namespace mlir::grid

//===- Conjunction.cpp - Constraints on their way to isl ------------------===//

#include "Conjunction.h"

#include <isl/mat.h>

namespace mlir::grid {

static bool isQuotient(AffineExpr atom) {
  return atom.getKind() == AffineExprKind::FloorDiv ||
         atom.getKind() == AffineExprKind::CeilDiv;
}

/// Whether every number in `expr` is so small that products of two fit.
static bool hasSmallNumbers(AffineExpr expr) {
  AffineTerms terms(expr);
  return llvm::isInt<31>(terms.constant) &&
         llvm::all_of(llvm::make_second_range(terms.factors), llvm::isInt<31>);
}

void Conjunction::add(AffineExpr slack, bool isEquality) {
  AffineTerms terms(slack);
  auto atoms = llvm::make_first_range(terms.factors);
  if (llvm::all_of(atoms, llvm::IsaPred<AffineDimExpr>)) {
    linear.emplace_back(std::move(terms), isEquality);
    return;
  }
  for (auto [atom, sign] : llvm::reverse(terms.factors)) {
    if (!isQuotient(atom) || std::abs(sign) != 1)
      continue;
    auto [dividend, divisor] = splitDivision(atom);
    if (!llvm::isInt<31>(divisor) || !hasSmallNumbers(dividend) ||
        !hasSmallNumbers(slack))
      continue;
    if (atom.getKind() == AffineExprKind::CeilDiv)
      dividend = dividend + (divisor - 1);
    // The slack is 0 just where this lies in [0, divisor).
    AffineExpr remainder = dividend;
    for (auto [other, factor] : terms.factors)
      if (other != atom)
        remainder = remainder + other * (factor * sign * divisor);
    remainder = remainder + terms.constant * sign * divisor;
    if (isEquality || sign > 0)
      add(remainder);
    if (isEquality || sign < 0)
      add(divisor - 1 - remainder);
    return;
  }
  others.emplace_back(slack, isEquality);
}

isl_mat *Conjunction::getMatrix(bool ofEqualities, unsigned numDims) const {
  isl_ctx *context = IslBridge::getContext();
  auto rows = llvm::make_filter_range(
      linear, [&](const auto &each) { return each.second == ofEqualities; });
  isl_mat *matrix = isl_mat_add_zero_rows(
      isl_mat_alloc(context, 0, numDims + 1), llvm::range_size(rows));
  int row = 0;
  auto set = [&](unsigned column, int64_t value) {
    matrix = isl_mat_set_element_val(matrix, row, static_cast<int>(column),
                                     isl_val_int_from_si(context, value));
  };
  for (const AffineTerms &terms : llvm::make_first_range(rows)) {
    set(0, terms.constant);
    for (auto [dim, factor] : terms.factors)
      set(cast<AffineDimExpr>(dim).getPosition() + 1, factor);
    ++row;
  }
  return matrix;
}

isl_set *Conjunction::restrict(isl_set *set) const {
  if (!set)
    return nullptr;
  unsigned numDims = isl_set_dim(set, isl_dim_set);
  isl_basic_set *holds = isl_basic_set_from_constraint_matrices(
      isl_set_get_space(set), getMatrix(true, numDims),
      getMatrix(false, numDims), isl_dim_cst, isl_dim_param, isl_dim_set,
      isl_dim_div);
  for (auto [slack, isEquality] : others) {
    isl_aff *aff = IslBridge::toAff(slack, numDims);
    holds = isl_basic_set_intersect(
        holds, isEquality ? isl_aff_zero_basic_set(aff)
                          : isl_aff_neg_basic_set(
                                isl_aff_add_constant_si(isl_aff_neg(aff), -1)));
  }
  // In a union, isl's emptiness tests are worth their cost, since they keep the
  // pieces few.
  if (isl_set_n_basic_set(set) != 1)
    return isl_set_intersect(set, isl_set_from_basic_set(holds));
  return isl_set_from_basic_set(
      isl_basic_set_intersect(IslBridge::getFirstPiece(set), holds));
}

} // namespace mlir::grid

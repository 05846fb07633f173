//===- Digits.cpp - Cyclic layouts as blocks ------------------------------===//

#include "Digits.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Cycles.h"

namespace mlir::grid {

Digits::Digits(Value array) : layout(grid::getLayout(array)) {
  ArrayRef<int64_t> extents = cast<MemRefType>(array.getType()).getShape();
  periods.assign(extents.size(), 1);
  if (layout)
    for (const Cycle &cycle : findCycles(layout.getMap().getResults()))
      if (auto dim = dyn_cast<AffineDimExpr>(cycle.index))
        periods[dim.getPosition()] = cycle.getPeriod();
  for (auto [extent, period] : llvm::zip_equal(extents, periods)) {
    shape.push_back(llvm::divideCeilSigned(extent, period));
    if (period > 1)
      shape.push_back(period);
  }
  if (!isCyclic())
    return;

  IntSet words = IntSet::box(array.getContext(), shape);
  Exprs axes = applyMap(layout.getMap(), merge(words.getDims()));
  for (AffineExpr &axis : axes)
    axis = words.simplify(axis);
  layout = LayoutAttr::get(
      array.getContext(), layout.getCurve(),
      AffineMap::get(shape.size(), 0, axes, array.getContext()));
}

Exprs Digits::merge(ArrayRef<AffineExpr> digits) const {
  Exprs subscripts;
  for (int64_t period : periods) {
    subscripts.push_back(digits.consume_front() * period);
    if (period > 1)
      subscripts.back() = subscripts.back() + digits.consume_front();
  }
  return subscripts;
}

Exprs Digits::split(ArrayRef<AffineExpr> subscripts) const {
  Exprs digits;
  for (auto [subscript, period] : llvm::zip_equal(subscripts, periods)) {
    digits.push_back(subscript.floorDiv(period));
    if (period > 1)
      digits.push_back(subscript % period);
  }
  return digits;
}

IntSet Digits::split(const IntSet &points) const {
  if (!isCyclic())
    return points;
  unsigned first = points.getNumDims() - periods.size();
  unsigned count = first + shape.size();
  Exprs digits = points.getDims(first, shape.size());
  return (points.preimage(count,
                          join(points.getDims(0, first), merge(digits))) &
          IntSet::box(points.getContext(), shape).preimage(count, digits))
      .tighten();
}

void splitWords(Activity &activity) {
  DenseMap<Value, Digits> arrays;
  auto getDigits = [&](Value array) -> const Digits & {
    return arrays.try_emplace(array, array).first->second;
  };
  for (LocalAccess &access : activity.accesses) {
    const Digits &digits = getDigits(access.array);
    if (digits.isCyclic())
      access.subscripts =
          llvm::map_to_vector(digits.split(access.subscripts), [&](auto digit) {
            return access.context.domain.simplify(digit);
          });
  }
  for (Transfer &transfer : activity.transfers)
    transfer.moves.points =
        getDigits(transfer.op.getArray()).split(transfer.moves.points);
}

} // namespace mlir::grid

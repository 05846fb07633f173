//===- Cycles.cpp - The cyclic terms of an expression ---------------------===//

#include "gridloom/Polyhedral/Cycles.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

SmallVector<Cycle, 2> findCycles(ArrayRef<AffineExpr> axes) {
  SmallVector<Cycle, 2> cycles;
  for (AffineExpr axis : axes) {
    for (auto [term, factor] : AffineTerms(axis).factors) {
      if (term.getKind() != AffineExprKind::Mod)
        continue;
      auto [dividend, count] = splitDivision(term);
      auto [index, block] = dividend.getKind() == AffineExprKind::FloorDiv
                                ? splitDivision(dividend)
                                : Fraction{dividend, 1};
      if (block <= kMaxArrayWords / count)
        cycles.push_back({term, index, block, count});
    }
  }
  return cycles;
}

} // namespace mlir::grid

//===- Cycles.cpp - The cyclic terms of an expression ---------------------===//

#include "gridloom/Polyhedral/Cycles.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

static std::pair<AffineExpr, int64_t> getOperands(AffineExpr division) {
  auto binary = cast<AffineBinaryOpExpr>(division);
  return {binary.getLHS(),
          cast<AffineConstantExpr>(binary.getRHS()).getValue()};
}

SmallVector<Cycle, 2> findCycles(ArrayRef<AffineExpr> axes) {
  SmallVector<Cycle, 2> cycles;
  for (AffineExpr axis : axes) {
    for (auto [term, factor] : AffineTerms(axis).factors) {
      if (term.getKind() != AffineExprKind::Mod)
        continue;
      auto [index, count] = getOperands(term);
      int64_t block = 1;
      if (index.getKind() == AffineExprKind::FloorDiv)
        std::tie(index, block) = getOperands(index);
      if (block <= kMaxArrayWords / count)
        cycles.push_back({term, index, block, count});
    }
  }
  return cycles;
}

} // namespace mlir::grid

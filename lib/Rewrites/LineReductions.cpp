//===- LineReductions.cpp - Reductions along rows or columns --------------===//

#include "LineReductions.h"

#include "gridloom/Dialect/AffineTerms.h"

namespace mlir::grid {

Exprs getWordLoops(const Statement &statement) {
  Exprs loops;
  for (auto [position, loop] : llvm::enumerate(statement.domain.getDims()))
    if (statement.writes.front().subscripts.isFunctionOfDim(position))
      loops.push_back(loop);
  return loops;
}

/// A short range of numbers that tells apart the values which `subscript` takes
/// on one line.
static AffineExpr getSlot(const IntSet &domain, AffineExpr line,
                          AffineExpr subscript) {
  IntSet values = domain.image({line, subscript}).coalesce();
  Exprs dims = values.getDims(0, 3);
  int64_t spread = (values.widen(3) & values.preimage(3, {dims[0], dims[2]}))
                       .getMax(dims[2] - dims[1]);
  AffineExpr best = subscript % (spread + 1);
  // A cyclic place takes a block, and then skips those of the other lines.
  line.walk([&](AffineExpr part) {
    if (part.getKind() != AffineExprKind::Mod)
      return;
    auto [index, numLines] = splitDivision(part);
    int64_t block = index.getKind() == AffineExprKind::FloorDiv
                        ? splitDivision(index).divisor
                        : 1;
    AffineExpr slot =
        subscript.floorDiv(block * numLines) * block + subscript % block;
    if (domain.getMax(slot) < domain.getMax(best) &&
        domain.image({line, slot, subscript}).isFunction(2))
      best = slot;
  });
  Interval range = domain.getRange(subscript);
  return range.size() <= domain.getMax(best) + 1 ? subscript - range.min : best;
}

std::optional<LineReduction> LineReduction::plan(const Statement &statement,
                                                 AffineMap place) {
  const IntSet &domain = statement.domain;
  ArrayRef<AffineExpr> word = statement.writes.front().subscripts.getResults();
  auto followsWord = [&](unsigned axis) {
    return domain.image(join(word, place.getResult(axis)))
        .isFunction(word.size());
  };
  bool staysInRow = followsWord(0);
  if (staysInRow == followsWord(1))
    return std::nullopt;
  AffineExpr line = place.getResult(staysInRow ? 0 : 1);

  Exprs loops = getWordLoops(statement);
  AffineExpr zero = getAffineConstantExpr(0, place.getContext());
  Exprs renamed;
  unsigned count = 0;
  for (auto [position, loop] : llvm::enumerate(domain.getDims())) {
    bool choosesWord = llvm::is_contained(loops, loop);
    if (!choosesWord && line.isFunctionOfDim(position))
      return std::nullopt;
    renamed.push_back(
        choosesWord ? getAffineDimExpr(count++, place.getContext()) : zero);
  }
  auto rename = [&](AffineExpr expr) { return expr.replaceDims(renamed); };

  LineReduction plan;
  plan.line = staysInRow ? Line::Row : Line::Col;
  for (AffineExpr coordinate : place.getResults()) {
    plan.origin.push_back(domain.getRange(coordinate).min);
    plan.partial.push_back(coordinate - plan.origin.back());
  }
  for (AffineExpr subscript : word)
    plan.partial.push_back(getSlot(domain, line, subscript));
  plan.words = getPolyhedra(domain.image(loops));
  plan.word = llvm::map_to_vector(word, rename);
  plan.total = llvm::map_to_vector(plan.partial, rename);
  plan.total[staysInRow ? 1 : 0] = zero;
  if (WorkBudget::isSpent())
    return std::nullopt;
  return plan;
}

} // namespace mlir::grid

//===- Unroll.cpp - A nest for each outer iteration -----------------------===//

#include "gridloom/Canonical/Unroll.h"

#include "Reindex.h"

namespace mlir::grid {

/// `statement` where its outermost loop is at `value`.
static Reindexed getIteration(const Statement &statement, int64_t value) {
  Reindexed item(statement);
  unsigned depth = statement.getDepth() - 1;
  item.label += "." + std::to_string(value);
  item.source = item.domain.getDims(0, depth);
  item.source.insert(item.source.begin(),
                     getAffineConstantExpr(value, item.domain.getContext()));
  item.domain = item.domain.preimage(depth, item.source);
  item.path.erase(item.path.begin());
  item.variables.erase(item.variables.begin());
  return item;
}

SmallVector<NestOp> unrollOutermost(NestOp nest, int64_t most) {
  auto statements = getStatements(nest).value_or(SmallVector<Statement, 0>());
  std::optional<Interval> values;
  int64_t spacing = 1;
  for (const Statement &statement : statements) {
    if (statement.getDepth() == 0 ||
        getCommonDepth(statement, statements.front()) == 0)
      return {};
    Interval own = statement.getRanges().front();
    values = {std::min(own.min, values.value_or(own).min),
              std::max(own.max, values.value_or(own).max)};
    spacing = std::max(spacing, statement.path[1] + 1);
  }
  if (!values || values->size() > most)
    return {};

  WorkBudget budget(getWorkLimit(nest) * values->size());
  SmallVector<Reindexed, 0> items;
  for (int64_t value : llvm::seq_inclusive(values->min, values->max)) {
    for (const Statement &statement : statements) {
      Reindexed item = getIteration(statement, value);
      item.path.front() += value * spacing;
      if (!item.domain.isEmpty())
        items.push_back(std::move(item));
    }
  }
  return reindex(nest, items);
}

} // namespace mlir::grid

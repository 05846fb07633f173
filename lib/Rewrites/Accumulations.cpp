//===- Accumulations.cpp - Sums that may be reordered ---------------------===//

#include "Recurrences.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Rewrites/PartialResults.h"

namespace mlir::grid {

/// Whether another access reaches the word of an accumulating statement during
/// one run of `loop`.
static bool isDisturbed(const Model &model, Reference running, unsigned loop) {
  const Access *write = &model.getStatement(running).writes.front();
  auto isOwn = [&](Reference end) {
    return end.access == running.access || end.access == write;
  };
  return llvm::any_of(
      llvm::concat<const Dependence>(model.flows, model.overwrites),
      [&](const Dependence &each) {
        const Statement &source = model.getStatement(each.source);
        const IntSet &pairs = each.pairs;
        return isOwn(each.source) != isOwn(each.sink) &&
               getCommonDepth(source, model.getStatement(each.sink)) > loop &&
               !pairs
                    .whereEqual(pairs.getDims(0, loop),
                                pairs.getDims(source.getDepth(), loop))
                    .isEmpty();
      });
}

/// Whether a copy of the statement can total its terms before its innermost
/// loop runs, and others in that loop can be given the running value.
static bool canScan(const Model &model, Reference running) {
  const Statement &statement = model.getStatement(running);
  const Access &write = statement.writes.front();
  const IntSet &domain = statement.domain;
  unsigned depth = statement.getDepth();
  AffineExpr loop = domain.getDims().back();
  Interval range = domain.getRange(loop);
  bool isArray = running.access->subscripts != write.subscripts;
  auto isNeeded = [&](const Access &other) {
    return llvm::is_contained(
        llvm::map_range(statement.reads, std::mem_fn(&Access::array)),
        other.array);
  };
  for (const Statement &other : model.statements) {
    if (getCommonDepth(statement, other) < depth)
      continue;
    bool isSelf = &other == &statement;
    if (!isSelf && llvm::any_of(other.writes, isNeeded))
      return false;
    for (const Access &read : other.reads) {
      if (read.array != write.array || &read == running.access ||
          (isArray && !isSelf))
        continue;
      if (read.subscripts.getResults() != write.subscripts.getResults() ||
          isSelf != isArray ||
          !other.domain.image(domain.getDims()).isSubsetOf(domain))
        return false;
    }
  }
  Exprs outer = domain.getDims(0, depth - 1);
  return range.size() > 1 &&
         (!isArray ||
          domain.image(join(outer, write.subscripts.getResults(), loop))
              .isFunction(depth - 1 + write.subscripts.getNumResults())) &&
         domain.image(outer)
             .widen(depth)
             .where({loop - range.min, range.max - loop})
             .isSubsetOf(domain);
}

static std::optional<Accumulation>
findAccumulation(const Model &model, unsigned index, Operation *combiner) {
  const Statement &statement = model.statements[index];
  const Access &write = statement.writes.front();
  Accumulation found{index, nullptr, combiner};
  if (getAccumulator(statement)) {
    found.running = llvm::find_if(statement.reads, [&](const Access &read) {
      return read.array == write.array && read.subscripts == write.subscripts;
    });
    for (auto [loop, range] : llvm::enumerate(statement.getRanges()))
      if (range.size() > 1 && !write.subscripts.isFunctionOfDim(loop) &&
          (!found.loops.empty() ||
           !isDisturbed(model, {index, found.running}, loop)))
        found.loops.push_back(loop);
    if (!found.loops.empty())
      return found;
  }
  found.running = findRunningValue(statement);
  if (!found.running ||
      (found.running->subscripts == write.subscripts &&
       write.subscripts.isFunctionOfDim(statement.getDepth() - 1)) ||
      !canScan(model, {index, found.running}))
    return std::nullopt;
  found.loops = {statement.getDepth() - 1};
  found.isScan = true;
  return found;
}

SmallVector<Accumulation, 1> findAccumulations(const Model &model,
                                               bool reassociate) {
  SmallVector<Accumulation, 1> all;
  for (auto [index, statement] : llvm::enumerate(model.statements))
    if (Operation *combiner = getCombiner(statement);
        combiner && statement.getDepth() > 0 &&
        mayReorder(combiner, reassociate))
      if (auto found = findAccumulation(model, index, combiner))
        all.push_back(*found);
  return all;
}

} // namespace mlir::grid

//===- Recurrences.cpp - Statements that carry a running value ------------===//

#include "Recurrences.h"
#include "Fission.h"
#include "LineReductions.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid {

/// The read of `word`, in the array that `statement` writes, that only `user`
/// uses.
static const Access *findOperand(const Statement &statement, Operation *user,
                                 ArrayRef<AffineExpr> word) {
  const Access &write = statement.writes.front();
  AffineMap wanted = simplifyAffineMap(
      AffineMap::get(statement.getDepth(), 0, word, write.op->getContext()));
  for (const Access &read : statement.reads)
    if (read.array == write.array && read.op->hasOneUse() &&
        *read.op->user_begin() == user &&
        simplifyAffineMap(read.subscripts) == wanted)
      return &read;
  return nullptr;
}

/// The read by `user` of what the iteration before wrote, or null.
static const Access *findPrevious(const Statement &statement, Operation *user) {
  if (!user || statement.getDepth() == 0)
    return nullptr;
  Exprs previous = statement.domain.getDims();
  previous.back() = previous.back() - 1;
  return findOperand(statement, user,
                     applyMap(statement.writes.front().subscripts, previous));
}

const Access *findRunningValue(const Statement &statement) {
  return findPrevious(statement, getCombiner(statement));
}

/// A scan whose running value passes through a select, before or after the
/// combiner.
static std::optional<Recurrence>
matchSegmented(const Statement &statement, unsigned index, bool reassociate) {
  if (statement.writes.size() != 1)
    return std::nullopt;
  Operation *last = statement.writes.front().op->getOperand(0).getDefiningOp();
  if (!last || !last->hasOneUse())
    return std::nullopt;
  for (Value operand : last->getOperands()) {
    Operation *first = operand.getDefiningOp();
    const Access *running = findPrevious(statement, first);
    if (!running || !first->hasOneUse())
      continue;
    bool selectsFirst = isa<arith::SelectOp>(first);
    auto restart = dyn_cast<arith::SelectOp>(selectsFirst ? first : last);
    Operation *combiner = selectsFirst ? last : first;
    if (restart && mayReorder(combiner, reassociate) &&
        !llvm::is_contained({running->op, combiner},
                            restart.getCondition().getDefiningOp()))
      return Recurrence{index, running, /*isScan=*/true, combiner, restart};
  }
  return std::nullopt;
}

/// Whether the statement reads what it accumulates, other than as `running`.
static bool readsOwnResults(const Model &model, Reference running) {
  // The model has flows for only one of several reads of the same word.
  auto isTwin = [&](const Access &read) {
    return &read != running.access && read.array == running.access->array &&
           read.subscripts == running.access->subscripts;
  };
  return llvm::any_of(model.getStatement(running).reads, isTwin) ||
         llvm::any_of(model.flows, [&](const Dependence &flow) {
           return flow.source.statement == running.statement &&
                  flow.sink.statement == running.statement &&
                  flow.sink.access != running.access;
         });
}

/// The running value of a statement that accumulates into the words of an
/// array, if it can finish before anything else uses them. Otherwise null.
static const Access *findArrayReduction(const Model &model, unsigned index) {
  const Statement &statement = model.statements[index];
  const Access &write = statement.writes.front();
  ArrayRef<AffineExpr> word = write.subscripts.getResults();
  const Access *running = findOperand(statement, getCombiner(statement), word);
  Exprs loops = getWordLoops(statement);
  bool isReduction =
      running && !loops.empty() && loops.size() < statement.getDepth() &&
      !readsOwnResults(model, {index, running}) &&
      !llvm::is_contained(findDependents(model, {index, &write}),
                          statement.op) &&
      statement.domain.image(join(word, loops)).isFunction(word.size());
  return isReduction ? running : nullptr;
}

/// Whether the statement's loop has no gaps and all of its reads but `running`
/// see values from before the nest, so that a copy of it can run first.
static bool canRunAhead(const Model &model, Reference running) {
  const Statement &statement = model.getStatement(running);
  const IntSet &domain = statement.domain;
  return statement.getDepth() == 1 && domain.hull().isSubsetOf(domain) &&
         !readsOwnResults(model, running) &&
         llvm::none_of(model.flows, [&](const Dependence &flow) {
           return flow.sink.statement == running.statement &&
                  flow.sink.access != running.access;
         });
}

/// Whether no other statement writes the running value or what becomes of it.
static bool hasOneWriter(const Model &model, const Access *running,
                         const Access *write) {
  auto isRival = [&](const Dependence &overwrite) {
    return isa<affine::AffineStoreOp>(overwrite.source.access->op) &&
           (overwrite.source.access == write) !=
               (overwrite.sink.access == write);
  };
  auto feedsIn = [&](const Dependence &flow) {
    return flow.sink.access == running && flow.source.access != write;
  };
  return llvm::none_of(model.overwrites, isRival) &&
         llvm::none_of(model.flows, feedsIn);
}

/// Whether each iteration writes a new word from the one written before it.
static bool isChain(const Model &model, Reference running) {
  const Statement &statement = model.getStatement(running);
  AffineMap word = statement.writes.front().subscripts;
  const IntSet &domain = statement.domain;
  return canRunAhead(model, running) &&
         domain.image(join(word.getResults(), domain.getDims()))
             .isFunction(word.getNumResults()) &&
         llvm::none_of(model.overwrites, [&](const Dependence &overwrite) {
           return overwrite.source.access == running.access;
         });
}

SmallVector<Reference> findReaders(const Model &model, const Access *running) {
  SmallVector<Reference> readers;
  for (auto [index, statement] : llvm::enumerate(model.statements))
    for (const Access &read : statement.reads)
      if (&read != running && read.array == running->array &&
          !statement.domain
               .whereEqual(read.subscripts.getResults(),
                           running->subscripts.getResults())
               .isEmpty())
        readers.push_back({static_cast<unsigned>(index), &read});
  return readers;
}

/// Whether `reader` names the accumulator outright, in iterations of its loop.
static bool followsScan(const Model &model, Reference reader,
                        Reference running) {
  const Statement &scan = model.getStatement(running);
  const Statement &other = model.getStatement(reader);
  return &other != &scan && getCommonDepth(other, scan) == 1 &&
         reader.access->subscripts.isConstant() &&
         other.domain.isSubsetOf(scan.domain.widen(other.getDepth()));
}

/// Whether a running value passes through the whole nest undisturbed. Notes if
/// its earlier values are used.
static bool checkRunning(const Model &model, Recurrence &recurrence) {
  const Access *running = recurrence.running;
  Reference reference{recurrence.statement, running};
  if (!running || isPrivate(running->array) ||
      !hasOneWriter(model, running,
                    &model.getStatement(reference).writes.front()))
    return false;
  if (!running->subscripts.isConstant()) {
    recurrence.isScan = true;
    return isChain(model, reference);
  }
  SmallVector<Reference> readers = findReaders(model, running);
  recurrence.isScan |= !readers.empty();
  return !recurrence.isScan || (canRunAhead(model, reference) &&
                                llvm::all_of(readers, [&](Reference reader) {
                                  return followsScan(model, reader, reference);
                                }));
}

SmallVector<Recurrence> findRecurrences(const Model &model, bool reassociate) {
  SmallVector<Recurrence> found;
  for (unsigned index : llvm::seq<unsigned>(model.statements.size())) {
    const Statement &statement = model.statements[index];
    std::optional<Recurrence> recurrence =
        matchSegmented(statement, index, reassociate);
    Operation *combiner = getCombiner(statement);
    if (!recurrence && combiner && mayReorder(combiner, reassociate)) {
      if (const Access *word = findArrayReduction(model, index)) {
        found.push_back({index, word, /*isScan=*/false, combiner});
        continue;
      }
      recurrence = {index, findRunningValue(statement), /*isScan=*/false,
                    combiner};
    }
    if (recurrence && checkRunning(model, *recurrence))
      found.push_back(*recurrence);
  }
  return found;
}

void dropPromises(Operation *combiner) {
  Builder builder(combiner);
  if (auto op = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(combiner))
    combiner->setAttr(op.getIntegerOverflowAttrName(),
                      builder.getAttr<arith::IntegerOverflowFlagsAttr>(
                          arith::IntegerOverflowFlags::none));
  if (auto op = dyn_cast<arith::ArithFastMathInterface>(combiner))
    combiner->setAttr(op.getFastMathAttrName(),
                      builder.getAttr<arith::FastMathFlagsAttr>(
                          op.getFastMathFlagsAttr().getValue() &
                          arith::FastMathFlags::reassoc));
}

} // namespace mlir::grid

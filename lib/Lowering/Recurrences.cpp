//===- Recurrences.cpp - Statements that carry a running value ------------===//

#include "Recurrences.h"

#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid {

bool mayReorder(Operation *op, bool reassociate) {
  if (isa<arith::AddFOp, arith::MulFOp>(op))
    return reassociate;
  if (isa<arith::AddIOp, arith::MulIOp, arith::OrIOp, arith::XOrIOp>(op))
    return true;
  // The identities of these depend on a width, which `index` does not have.
  return isa<arith::AndIOp, arith::MinSIOp, arith::MaxSIOp, arith::MinUIOp,
             arith::MaxUIOp, arith::MinimumFOp, arith::MaximumFOp,
             arith::MinNumFOp, arith::MaxNumFOp>(op) &&
         !op->getResult(0).getType().isIndex();
}

Operation *getCombiner(const Statement &statement) {
  if (statement.writes.size() != 1)
    return nullptr;
  Operation *op = statement.writes.front().op->getOperand(0).getDefiningOp();
  bool isBinary = op && op->getParentOp() == statement.op &&
                  op->getNumOperands() == 2 && op->getNumRegions() == 0 &&
                  op->hasOneUse();
  return isBinary ? op : nullptr;
}

const Access *findRunningValue(const Statement &statement) {
  Operation *combiner = getCombiner(statement);
  if (!combiner || statement.getDepth() == 0)
    return nullptr;
  const Access &write = statement.writes.front();
  Exprs previous = statement.domain.getDims();
  previous.back() = previous.back() - 1;
  auto before = simplifyAffineMap(
      AffineMap::get(previous.size(), 0, applyMap(write.subscripts, previous),
                     write.op->getContext()));
  for (const Access &read : statement.reads)
    if (read.array == write.array && read.op->hasOneUse() &&
        *read.op->user_begin() == combiner &&
        simplifyAffineMap(read.subscripts) == before)
      return &read;
  return nullptr;
}

/// Whether the statement's loop has no gaps and all of its reads but `running`
/// see values from before the nest, so that a copy of it can run first.
static bool canRunAhead(const Model &model, Reference running) {
  const Statement &statement = model.getStatement(running);
  const IntSet &domain = statement.domain;
  return statement.getDepth() == 1 && domain.hull().isSubsetOf(domain) &&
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

SmallVector<Recurrence> findRecurrences(const Model &model, bool reassociate) {
  SmallVector<Recurrence> found;
  for (auto [index, statement] : llvm::enumerate(model.statements)) {
    const Access *running = findRunningValue(statement);
    if (!running || !mayReorder(getCombiner(statement), reassociate) ||
        isPrivate(running->array) ||
        !hasOneWriter(model, running, &statement.writes.front()))
      continue;
    Reference reference{static_cast<unsigned>(index), running};
    if (!running->subscripts.isConstant()) {
      if (isChain(model, reference))
        found.push_back({reference.statement, running, /*isScan=*/true});
      continue;
    }
    SmallVector<Reference> readers = findReaders(model, running);
    auto follows = [&](Reference reader) {
      return followsScan(model, reader, reference);
    };
    if (readers.empty() ||
        (canRunAhead(model, reference) && llvm::all_of(readers, follows)))
      found.push_back({reference.statement, running, !readers.empty()});
  }
  return found;
}

} // namespace mlir::grid

//===- SplitFeeds.cpp - The work of an in-order sum, on its own -----------===//

#include "Recurrences.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"

namespace mlir::grid {

/// Splits `statement` into one that stores what it feeds to its accumulator, in
/// an array over its loops, and one that only accumulates.
static void splitFeed(const Statement &statement, const Access &running,
                      int64_t maxWords) {
  Operation *combiner = getCombiner(statement);
  OpOperand &feed =
      combiner->getOpOperand(1 - running.op->use_begin()->getOperandNumber());
  Operation *work = feed.get().getDefiningOp();
  if (!work || work->getParentOp() != statement.op ||
      isa<affine::AffineLoadOp>(work) || work->getNumOperands() == 0 ||
      statement.reads.size() < 2)
    return;
  SmallVector<int64_t> shape;
  Exprs word;
  int64_t words = 1;
  for (AffineExpr loop : statement.domain.getDims()) {
    Interval range = statement.domain.getRange(loop);
    if (llvm::MulOverflow(words, range.size(), words) || words > maxWords)
      return;
    shape.push_back(range.size());
    word.push_back(loop - range.min);
  }

  StmtOp op = statement.op;
  Operation *store = statement.writes.front().op;
  auto builder =
      OpBuilder::atBlockBegin(op->getParentOfType<NestOp>().getBody());
  Value terms = createTemporary(builder, op.getLoc(), running.array, "_terms",
                                shape, feed.get().getType());
  builder.setInsertionPointAfter(op);
  auto sum = StmtOp::create(builder, op.getLoc(), op.getLabel().str() + ".sum",
                            op.getCoordinates());
  builder.setInsertionPoint(store);
  emitStore(builder, op.getLoc(), feed.get(), terms, word,
            op.getBody()->getArguments());
  builder.setInsertionPointToStart(sum.getBody());
  feed.set(emitLoad(builder, op.getLoc(), terms, word,
                    sum.getBody()->getArguments()));
  for (Operation *moved : {running.op, combiner, store})
    moved->moveBefore(sum.getBody(), sum.getBody()->end());
  for (Operation *access : {running.op, store})
    redirect(access, running.array, running.subscripts.getResults());
}

void splitFeeds(func::FuncOp function, bool reassociate) {
  for (NestOp nest : function.getOps<NestOp>()) {
    WorkBudget budget(getWorkLimit(nest));
    for (const Statement &statement :
         getStatements(nest).value_or(SmallVector<Statement, 0>())) {
      const Access *running = findRunningValue(statement);
      if (running && running->subscripts.isConstant() &&
          !statement.getMapping() && !WorkBudget::isSpent() &&
          !mayReorder(getCombiner(statement), reassociate))
        splitFeed(statement, *running, getSourceWords(function));
    }
  }
}

} // namespace mlir::grid

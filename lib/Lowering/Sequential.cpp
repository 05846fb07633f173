//===- Sequential.cpp - Statements as plain loops -------------------------===//

#include "gridloom/Lowering/Sequential.h"

#include "Nests.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::grid {

static LogicalResult restoreLoops(NestOp nest) {
  FailureOr<SmallVector<Statement, 0>> statements = getStatements(nest);
  if (failed(statements))
    return failure();
  SmallVector<ScanItem> items;
  for (const Statement &statement : *statements)
    items.push_back(
        {statement.domain, statement.path, [&statement](const Cursor &leaf) {
           auto copy = cast<StmtOp>(leaf.builder->clone(*statement.op));
           copy->setOperands(leaf.values);
           inlineStatement(copy);
         }});
  LogicalResult result = rebuildNest(nest, [&](const Cursor &cursor) {
    scan(cursor, items);
    return success();
  });
  nest->getBlock()->getOperations().splice(nest->getIterator(),
                                           nest.getBody()->getOperations());
  nest.erase();
  return result;
}

/// Replaces a reduction or scan by one pass over the array in row-major order.
static void restoreTree(Operation *tree) {
  OpBuilder builder(tree);
  Location location = tree->getLoc();
  Value array = tree->getOperand(0);
  auto type = cast<MemRefType>(array.getType());
  AffineExpr index = builder.getAffineDimExpr(0);
  Exprs subscripts = {index};
  if (type.getRank() == 2)
    subscripts = {index.floorDiv(type.getDimSize(1)),
                  index % type.getDimSize(1)};
  auto word = AffineMap::get(1, 0, subscripts, builder.getContext());
  auto origin = AffineMap::get(
      0, 0, Exprs(subscripts.size(), builder.getAffineConstantExpr(0)),
      builder.getContext());

  Value first =
      affine::AffineLoadOp::create(builder, location, array, origin, {});
  auto loop = affine::AffineForOp::create(
      builder, location, 1, type.getNumElements(), 1, first,
      [&](OpBuilder &inner, Location, Value position, ValueRange before) {
        Block &combiner = tree->getRegion(0).front();
        IRMapping values;
        values.map(combiner.getArgument(0), before.front());
        values.map(combiner.getArgument(1),
                   affine::AffineLoadOp::create(inner, location, array, word,
                                                position));
        for (Operation &op : combiner.without_terminator())
          inner.clone(op, values);
        if (isa<ScanOp>(tree))
          affine::AffineStoreOp::create(inner, location, before.front(), array,
                                        word, position);
        affine::AffineYieldOp::create(
            inner, location,
            values.lookup(combiner.getTerminator()->getOperand(0)));
      });
  if (isa<ReduceOp>(tree))
    affine::AffineStoreOp::create(builder, location, loop.getResult(0), array,
                                  origin, {});
  tree->erase();
}

LogicalResult makeSequential(func::FuncOp function) {
  if (failed(forEachNest(function, restoreLoops)))
    return failure();
  for (Operation &op : llvm::make_early_inc_range(function.getOps())) {
    op.removeAttr(GridDialect::kLayoutAttr);
    if (isa<ReduceOp, ScanOp>(op))
      restoreTree(&op);
  }
  function->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  function.removeArgAttrsAttr();
  return success();
}

} // namespace mlir::grid

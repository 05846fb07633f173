//===- Sequential.cpp - Statements as plain loops -------------------------===//

#include "gridloom/Lowering/Sequential.h"

#include "Nests.h"

#include "gridloom/Algorithms/Algorithms.h"
#include "gridloom/Algorithms/Inexact.h"
#include "gridloom/Dialect/Combining.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"
#include "gridloom/Polyhedral/Accesses.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid {

/// Sets the words that `statement` updates to `value`, just before the first of
/// its own loops. All paths have been made odd, to leave room for that.
static ScanItem getFill(const Statement &statement, ArrayRef<int64_t> path,
                        TypedAttr value) {
  const Access &write = statement.writes.front();
  unsigned depth = getNumTileLoops(statement.op);
  IntSet words = statement.domain.image(
      join(statement.domain.getDims(0, depth), write.subscripts.getResults()));
  SmallVector<int64_t> before(path.take_front(depth + 1));
  --before.back();
  before.resize(words.getNumDims() + 1);
  return {words, before, [&write, value, depth](const Cursor &leaf) {
            Location location = write.op->getLoc();
            affine::AffineStoreOp::create(
                *leaf.builder, location,
                arith::ConstantOp::create(*leaf.builder, location, value),
                write.array, ArrayRef(leaf.values).drop_front(depth));
          }};
}

static LogicalResult restoreLoops(NestOp nest) {
  FailureOr<SmallVector<Statement, 0>> statements = getStatements(nest);
  if (failed(statements))
    return failure();
  SmallVector<ScanItem> items;
  for (const Statement &statement : *statements) {
    auto path = llvm::map_to_vector(
        statement.path, [](int64_t place) { return 2 * place + 1; });
    if (TypedAttr value = getInitialValue(statement.op);
        value && !statement.writes.empty())
      items.push_back(getFill(statement, path, value));
    items.push_back({statement.domain, path, [&statement](const Cursor &leaf) {
                       auto copy =
                           cast<StmtOp>(leaf.builder->clone(*statement.op));
                       copy->setOperands(leaf.values);
                       inlineStatement(copy);
                     }});
  }
  LogicalResult result = rebuildNest(nest, [&](const Cursor &cursor) {
    scan(cursor, items);
    return success();
  });
  nest->getBlock()->getOperations().splice(nest->getIterator(),
                                           nest.getBody()->getOperations());
  nest.erase();
  return result;
}

/// The point of a rectangle that has `code` in Z-order. The codes of a side
/// that is no power of two include points beyond it.
static Exprs decodeZOrder(AffineExpr code, ArrayRef<int64_t> extents) {
  Exprs point(extents.size(), getAffineConstantExpr(0, code.getContext()));
  int64_t weight = 1;
  for (int64_t side = 1; side < *llvm::max_element(extents); side *= 2) {
    for (auto [coordinate, extent] : llvm::reverse(llvm::zip(point, extents))) {
      if (side >= extent)
        continue;
      coordinate = coordinate + code.floorDiv(weight) % 2 * side;
      weight *= 2;
    }
  }
  return point;
}

/// Emits `body` for each point of a rectangle but the first, in Z-order.
static void forEachLater(OpBuilder &builder, Location location,
                         ArrayRef<int64_t> extents,
                         function_ref<void(ValueRange)> body) {
  OpBuilder::InsertionGuard restore(builder);
  int64_t numCodes = 1;
  for (int64_t extent : extents)
    numCodes <<= llvm::Log2_64_Ceil(extent);
  auto loop = affine::AffineForOp::create(builder, location, 1, numCodes);
  builder.setInsertionPointToStart(loop.getBody());
  SmallVector<Value> point;
  for (auto [coordinate, extent] :
       llvm::zip(decodeZOrder(builder.getAffineDimExpr(0), extents), extents)) {
    point.push_back(affine::AffineApplyOp::create(
        builder, location, AffineMap::get(1, 0, coordinate),
        loop.getInductionVar()));
    auto inside = affine::AffineIfOp::create(
        builder, location,
        IntegerSet::get(1, 0, extent - 1 - builder.getAffineDimExpr(0), false),
        point.back(), /*withElseRegion=*/false);
    builder.setInsertionPointToStart(inside.getThenBlock());
  }
  body(point);
}

/// Emits one pass over the words that are combined with one another, for each
/// value of the other subscripts.
static void emitPasses(const Combining &combining) {
  Operation *op = combining.op;
  OpBuilder builder(op);
  Location location = op->getLoc();
  auto type = cast<MemRefType>(combining.array.getType());
  size_t firstDim = combining.line == Line::Row && !combining.into ? 1 : 0;
  ArrayRef<int64_t> extents =
      type.getShape().drop_back(combining.payload.size());
  if (combining.line)
    extents = extents.slice(firstDim, 1);
  Value running = memref::AllocaOp::create(
      builder, location, MemRefType::get({}, type.getElementType()));

  SmallVector<int64_t> others(type.getShape());
  std::fill_n(others.begin() + firstDim, extents.size(), 1);
  SmallVector<Value> first;
  for (int64_t extent : others) {
    auto loop = affine::AffineForOp::create(builder, location, 0, extent);
    first.push_back(loop.getInductionVar());
    builder.setInsertionPointToStart(loop.getBody());
  }
  auto forEachWord = [&](function_ref<void(ValueRange)> body) {
    forEachLater(builder, location, extents, [&](ValueRange point) {
      SmallVector<Value> word = first;
      llvm::copy(point, word.begin() + firstDim);
      body(word);
    });
  };
  auto load = [&](Value array, ValueRange word) -> Value {
    return affine::AffineLoadOp::create(builder, location, array, word);
  };
  auto store = [&](Value value, Value array, ValueRange word) {
    affine::AffineStoreOp::create(builder, location, value, array, word);
  };

  Value array = combining.array;
  ValueRange payload = ValueRange(first).take_back(combining.payload.size());
  Value start = load(array, first);
  if (combining.into)
    start = combining.combine(builder, load(combining.into, payload), start);
  store(start, running, {});
  if (!isa<ReplicateOp>(op))
    forEachWord([&](ValueRange word) {
      Value before = load(running, {});
      Value own = load(array, word);
      Value after = combining.combine(builder, before, own);
      if (combining.heads)
        after = arith::SelectOp::create(
            builder, location, load(combining.heads, word), own, after);
      store(after, running, {});
      if (isa<ScanOp>(op))
        store(before, array, word);
    });
  if (isa<ScanOp>(op))
    return;
  Value total = load(running, {});
  if (combining.into)
    store(total, combining.into, payload);
  else
    store(total, array, first);
  if (!isa<ReduceOp>(op))
    forEachWord([&](ValueRange word) { store(total, array, word); });
}

LogicalResult makeSequential(func::FuncOp function) {
  function.getContext()
      ->loadDialect<affine::AffineDialect, memref::MemRefDialect>();
  function->getParentOp()->walk([](Operation *op) {
    auto statement = dyn_cast<StmtOp>(op);
    auto pram = dyn_cast<PramOp>(op);
    if (isCombining(op) || (statement && statement.getReassociate()) ||
        (pram && pram.getReassociate()))
      markReorderable(op);
  });
  if (failed(forEachNest(function, restoreLoops)))
    return failure();
  for (Operation &op : llvm::make_early_inc_range(function.getOps())) {
    if (!isCombining(&op))
      continue;
    Combining combining(&op);
    if (!llvm::is_contained(combining.members, 0))
      emitPasses(combining);
    op.erase();
  }
  // Those in the functions that it calls too.
  function->getParentOp()->walk([](Operation *op) {
    if ((isPrimitive(op) && !isCombining(op)) ||
        isa<ReadRowsOp, WriteRowsOp>(op))
      expandSequentially(op);
  });
  for (Operation &op : function.getOps()) {
    op.removeAttr(GridDialect::kLayoutAttr);
    op.removeAttr(GridDialect::kResidenceAttr);
  }
  function->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  function.removeArgAttrsAttr();
  return success();
}

} // namespace mlir::grid

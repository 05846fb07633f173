//===- Lower.cpp - From transfers of tiles to messages --------------------===//

#include "WholeTransfers.h"

#include "gridloom/Accelerator/Stages.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/CSE.h"

namespace mlir::grid::tiling {

/// Any one processor can post a send between stores.
static void sendBetweenStores(RoundCode &code, Value source, ArrayRef<Num> from,
                              ArrayRef<Num> sizes, Value dest,
                              ArrayRef<Num> to) {
  code.round({0, 1}, {0, 1},
             [&](Num, Num) { code.send(source, from, sizes, dest, to, {}); });
}

static void lowerMove(RoundCode &code, MoveOp op, const Homes &homes) {
  auto getNums = [&](ArrayRef<int64_t> numbers, ValueRange values) {
    return code.getNums(getMixedValues(numbers, values, op.getContext()));
  };
  code.builder.setInsertionPoint(op);
  code.builder.setLoc(dropNames(op.getLoc()));
  if (getStore(op.getSource()) > getStore(op.getDest()))
    code.bookAs("write-back", getName(op.getDest()));
  else
    code.bookAs("fetch", getName(op.getSource()));
  sendBetweenStores(code, homes.at(op.getSource()),
                    getNums(op.getStaticSourceOffsets(), op.getSourceOffsets()),
                    getNums(op.getStaticSizes(), op.getSizes()),
                    homes.at(op.getDest()),
                    getNums(op.getStaticDestOffsets(), op.getDestOffsets()));
  op.erase();
}

static LogicalResult lowerNest(NestOp nest, const Hierarchy &hierarchy,
                               const Homes &homes) {
  RoundCode code(OpBuilder::atBlockBegin(nest.getBody()), nest.getLoc());
  SmallVector<Operation *> transfers;
  nest.walk([&](Operation *op) {
    if (isa<FetchOp, WriteBackOp>(op))
      transfers.push_back(op);
  });
  LogicalResult result =
      TransferLowering(code, hierarchy, homes).lower(transfers);
  for (Operation *op : transfers)
    op->erase();
  nest.walk([&](MoveOp op) { lowerMove(code, op, homes); });
  code.builder.setInsertionPointToEnd(nest.getBody());

  nest.walk([](ParallelOp parallel) {
    OpBuilder builder(parallel);
    RoundOp::create(builder, parallel.getLoc(), parallel.getCurve(),
                    parallel.getBox())
        .getRegion()
        .takeBody(parallel.getRegion());
    parallel.erase();
  });
  return result;
}

/// Sends all of `array` from one of its buffers to another, before `place`.
static void sendWhole(Operation *place, StringRef kind, Value array,
                      Value source, Value dest) {
  RoundCode code(OpBuilder(place), array.getLoc());
  ArrayRef<int64_t> shape = cast<MemRefType>(array.getType()).getShape();
  Nums corner(shape.size(), 0);
  code.bookAs(kind, getName(array));
  sendBetweenStores(code, source, corner, Nums(shape.begin(), shape.end()),
                    dest, corner);
}

static Homes emitHomes(func::FuncOp function, const Hierarchy &hierarchy) {
  Homes homes;
  NameScope names;
  auto builder = OpBuilder::atBlockBegin(&function.front());
  // New ops spoil the order of the block, which lifetimes need.
  SmallVector<Value> arrays = getArrays(function);
  auto lifetimes = llvm::map_to_vector(arrays, getLifetime);
  for (auto [array, lifetime] : llvm::zip_equal(arrays, lifetimes)) {
    if (getLayout(array))
      continue;
    unsigned store = getStore(array);
    bool isWritten = llvm::any_of(array.getUses(), mayWrite);
    std::string name = names.claim(getName(array));
    Location location = dropNames(array.getLoc());
    if (Operation *definition = array.getDefiningOp())
      builder.setInsertionPointAfter(definition);
    Value outermost;
    if (!isTemporary(array))
      homes[array] = outermost =
          HomeOp::create(builder, location, array,
                         builder.getStringAttr(hierarchy.getMemoryName(0)));
    auto [first, last] = lifetime;
    if (!first || (outermost && store == 0))
      continue;

    auto type = cast<MemRefType>(array.getType());
    if (outermost)
      name = names.claim(
          (Twine(name) + "_" + hierarchy.getMemoryName(store)).str());
    OpBuilder around(first);
    Value buffer = homes[array] = AllocOp::create(
        around, getArrayLoc(name, getIdentifier(array), location),
        around.getType<BufferType>(
            type.getShape(), type.getElementType(),
            around.getStringAttr(hierarchy.getMemoryName(store))),
        around.getStringAttr(name));
    around.setInsertionPointAfter(last);
    auto release = FreeOp::create(around, location, buffer);
    if (outermost && !isResult(array))
      sendWhole(first, "fetch", array, outermost, buffer);
    if (outermost && isWritten)
      sendWhole(release, "write-back", array, buffer, outermost);
  }
  return homes;
}

/// Only transfers may name the arrays in stores, and tiles must be of those.
static LogicalResult checkUses(func::FuncOp function) {
  DenseSet<Value> arrays;
  for (Value array : getArrays(function))
    if (!getLayout(array))
      arrays.insert(array);
  WalkResult result = function.walk([&](Operation *op) -> WalkResult {
    if (isa<FetchOp, WriteBackOp, MoveOp, ReadRowsOp, WriteRowsOp,
            memref::CopyOp>(op) ==
        llvm::any_of(op->getOperands(),
                     [&](Value operand) { return arrays.contains(operand); }))
      return WalkResult::advance();
    return op->emitOpError("cannot reach this array; behind stores, "
                           "'grid.fetch' and 'grid.write_back' move tiles of "
                           "whole arrays, and other ops use those tiles");
  });
  return failure(result.wasInterrupted());
}

/// Replaces an op at the top of the function by rounds, if it uses the stores.
static LogicalResult lower(Operation *op, const Rooms &rooms,
                           const Homes &homes, const CopyEnds &ends) {
  LogicalResult result = success();
  if (auto nest = dyn_cast<NestOp>(op)) {
    result = lowerNest(nest, rooms.whole, homes);
    IRRewriter(op->getContext()).inlineBlockBefore(nest.getBody(), nest);
  } else if (auto copy = dyn_cast<memref::CopyOp>(op)) {
    result = emitCopy(copy, rooms.getAt(op), homes, ends.at(op));
  } else if (isa<ReadRowsOp, WriteRowsOp>(op)) {
    result = emitLookup(op, rooms.getAt(op), homes);
  } else {
    return success();
  }
  op->erase();
  return result;
}

LogicalResult lowerTransfers(func::FuncOp function) {
  for (NestOp nest : function.getOps<NestOp>())
    if (!isOnProcessors(nest))
      for (auto array :
           llvm::make_early_inc_range(nest.getOps<memref::AllocOp>()))
        array->moveBefore(nest);
  if (failed(checkForStores(function)) || failed(checkUses(function)))
    return failure();
  getMachine(function).setCapacity(getMemory(function));
  FailureOr<CopyEnds> ends = CopyEnds();
  if (llvm::any_of(getArrays(function), getLayout))
    ends = lowerCollectives(function);
  if (failed(ends))
    return failure();

  Rooms rooms(function);
  Homes homes = emitHomes(function, rooms.whole);
  for (Operation &op : llvm::make_early_inc_range(function.getOps()))
    if (failed(lower(&op, rooms, homes, *ends)))
      return failure();
  for (Value array : getArrays(function)) {
    setResidence(array, nullptr);
    if (isTemporary(array))
      array.getDefiningOp()->erase();
  }
  IRRewriter rewriter(function.getContext());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, function);
  return success();
}

} // namespace mlir::grid::tiling

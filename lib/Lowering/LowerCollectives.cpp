//===- LowerCollectives.cpp - From distributed nests to messages ----------===//

#include "Causes.h"
#include "Nests.h"
#include "Patterns.h"
#include "Rounds.h"
#include "Tidy.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid {

static void emitHome(func::FuncOp function, PlannedBuffer &buffer,
                     OpBuilder &builder) {
  Home home = buffer.getHome();
  OpBuilder::InsertionGuard restore(builder);
  if (Operation *global = buffer.array.getDefiningOp()) {
    builder.setInsertionPointAfter(global);
    global->removeAttr(GridDialect::kLayoutAttr);
  } else {
    function.removeArgAttr(cast<BlockArgument>(buffer.array).getArgNumber(),
                           GridDialect::kLayoutAttr);
  }
  buffer.value =
      HomeOp::create(builder, dropNames(buffer.array.getLoc()), home.type,
                     buffer.array, home.layout, AffineMapAttr::get(home.slot));
}

/// The buffers for copies keep clear of the names of `arrays`.
static Value emitAlloc(const PlannedBuffer &buffer, NameScope arrays,
                       OpBuilder &builder) {
  std::string suffix = buffer.name.substr(getName(buffer.array).size());
  std::string name = suffix.empty() ? buffer.name : arrays.claim(buffer.name);
  return AllocOp::create(builder,
                         getArrayLoc(name, getIdentifier(buffer.array) + suffix,
                                     buffer.array.getLoc()),
                         buffer.getType(), builder.getStringAttr(name));
}

static void emitBuffers(func::FuncOp function, Storage &storage) {
  auto builder = OpBuilder::atBlockBegin(&function.front());
  NameScope arrays;
  for (Value array : getArrays(function))
    arrays.reserve(getName(array));
  for (PlannedBuffer &buffer : storage.buffers) {
    if (!buffer.first) {
      emitHome(function, buffer, builder);
      continue;
    }
    OpBuilder::InsertionGuard restore(builder);
    builder.setInsertionPoint(buffer.first);
    buffer.value = emitAlloc(buffer, arrays, builder);
    builder.setInsertionPointAfter(buffer.last);
    FreeOp::create(builder, dropNames(buffer.array.getLoc()), buffer.value);
  }
}

static LogicalResult emitMessages(func::FuncOp function, Storage &storage,
                                  bool isForReaders) {
  emitBuffers(function, storage);
  for (Operation &op : llvm::make_early_inc_range(function.getOps())) {
    if (!isPrimitive(&op))
      continue;
    Setting &setting = storage.settings[&op];
    for (auto &[array, home] : setting.homes)
      home.buffer = storage.homes.at(array)->value;
    if (failed(lowerPrimitive(&op, setting)))
      return failure();
  }
  if (failed(forEachNest(function, [&](NestOp nest) {
        if (isForReaders)
          findCauses(nest, storage.nests[nest].activity);
        lowerComputation(nest, storage);
        lowerExchanges(nest, storage.nests.at(nest));
        if (isForReaders)
          tidy(nest);
        nest->getBlock()->getOperations().splice(
            nest->getIterator(), nest.getBody()->getOperations());
        nest.erase();
        return success();
      })))
    return failure();
  function.walk([](memref::AllocOp temporary) { temporary.erase(); });
  eraseDeadIndices(function);
  return success();
}

LogicalResult lowerCollectives(func::FuncOp function) {
  if (failed(forEachNest(function, finishRoutes)))
    return failure();
  FailureOr<Storage> storage = Storage::planToFit(function);
  if (failed(storage))
    return failure();
  for (const MemoryNeed &need : storage->needs) {
    if (need.isTooIntricate)
      return reportTooIntricate(need.op->getLoc());
    if (need.isPeak && need.size.amount > getMemory(function).amount)
      return reportOverflow(need, getMemory(function), need.size);
  }

  for (NestOp nest : function.getOps<NestOp>()) {
    WorkBudget budget(getWorkLimit(nest));
    for (const Transfer &transfer : storage->nests.at(nest).activity.transfers)
      if (failed(checkPattern(transfer.op, transfer.moves)))
        return failure();
  }
  return emitMessages(function, *storage, /*isForReaders=*/true);
}

LogicalResult sketchMessages(func::FuncOp function) {
  FailureOr<Storage> storage = Storage::planWhole(function);
  if (failed(storage))
    return failure();
  for (const MemoryNeed &need : storage->needs)
    if (need.isTooIntricate)
      return reportTooIntricate(need.op->getLoc());
  return emitMessages(function, *storage, /*isForReaders=*/false);
}

} // namespace mlir::grid

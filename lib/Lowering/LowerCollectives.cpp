//===- LowerCollectives.cpp - From distributed nests to messages ----------===//

#include "Causes.h"
#include "Digits.h"
#include "DoubleBuffers.h"
#include "Nests.h"
#include "Patterns.h"
#include "Rounds.h"
#include "Storage.h"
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
static Value emitAlloc(const PlannedBuffer &buffer, const NameScope &arrays,
                       OpBuilder &builder) {
  std::string name = getName(buffer.array) + buffer.suffix;
  if (!buffer.suffix.empty() && arrays.contains(name))
    name = NameScope(arrays).claim(name);
  return AllocOp::create(
      builder,
      getArrayLoc(name, getIdentifier(buffer.array) + buffer.suffix,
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

/// Turns the inside of `nest` into rounds. Other threads use the same buffers,
/// so it gets an argument of `placeholders` for each of its `planned` parts.
static LogicalResult emitRounds(NestOp nest,
                                ArrayRef<SmallVector<PlannedPart, 1>> planned,
                                Block &placeholders, bool isForReaders) {
  FailureOr<Activity> activity = Activity::get(nest);
  if (failed(activity))
    return failure();
  splitWords(*activity);
  if (isForReaders) {
    for (const Transfer &transfer : activity->transfers)
      if (failed(checkPattern(transfer.op, transfer.moves)))
        return failure();
    findCauses(nest, *activity);
  }
  PartsByArray parts;
  for (auto [array, own] : llvm::zip_equal(getUsedArrays(nest), planned))
    for (auto [condition, buffer] : own)
      parts[array].push_back(
          {condition, &buffer->contraction,
           placeholders.addArgument(buffer->getType(), nest.getLoc())});
  lowerComputation(nest, *activity, parts);
  lowerExchanges(nest, *activity, parts);
  if (isForReaders)
    tidy(nest);
  return success();
}

static LogicalResult emitMessages(func::FuncOp function, Storage &storage,
                                  bool isForReaders) {
  DenseMap<Operation *, std::unique_ptr<Block>> placeholders;
  for (NestOp nest : storage.nests)
    placeholders[nest] = std::make_unique<Block>();
  LogicalResult result = forEachNest(function, [&](NestOp nest) {
    return !placeholders.contains(nest)
               ? success()
               : emitRounds(nest, storage.parts.at(nest),
                            *placeholders.at(nest), isForReaders);
  });
  emitBuffers(function, storage);
  for (NestOp nest : storage.nests) {
    Block::BlockArgListType arguments = placeholders.at(nest)->getArguments();
    for (ArrayRef<PlannedPart> parts : storage.parts.at(nest))
      for (const PlannedPart &part : parts)
        if (!arguments.empty())
          arguments.consume_front().replaceAllUsesWith(part.buffer->value);
    nest->getBlock()->getOperations().splice(nest->getIterator(),
                                             nest.getBody()->getOperations());
    nest.erase();
  }
  if (failed(result))
    return failure();

  for (Operation &op : llvm::make_early_inc_range(function.getOps())) {
    auto setting = storage.settings.find(&op);
    if (setting == storage.settings.end())
      continue;
    for (auto &[array, home] : setting->second.homes)
      home.buffer = storage.homes.at(array)->value;
    if (!isPrimitive(&op))
      continue;
    if (failed(lowerPrimitive(&op, setting->second)))
      return failure();
    storage.settings.erase(setting);
  }
  function.walk([](memref::AllocOp temporary) {
    if (temporary.use_empty())
      temporary.erase();
  });
  eraseDeadIndices(function);
  return success();
}

FailureOr<CopyEnds> lowerCollectives(func::FuncOp function) {
  if (failed(forEachNest(function, finishRoutes)))
    return failure();
  // The first plan is the one by which the search has judged the memory.
  FailureOr<Storage> storage =
      Storage::plan(function, Packing::Plain, Packing::Tight);
  if (succeeded(storage) && storage->getPeak() > getMemory(function).amount)
    storage = Storage::plan(function, Packing::Plain, Packing::Tightest);
  if (failed(storage))
    return failure();
  for (const MemoryNeed &need : storage->needs) {
    if (need.isTooIntricate)
      return reportTooIntricate(need.op->getLoc());
    if (need.isPeak && need.size.amount > getMemory(function).amount)
      return reportOverflow(need, getMemory(function), need.size);
  }
  if (failed(emitMessages(function, *storage, /*isForReaders=*/true)))
    return failure();
  addDoubleBuffers(function);
  return std::move(storage->settings);
}

LogicalResult lowerForCosting(func::FuncOp function) {
  FailureOr<Storage> storage =
      Storage::plan(function, Packing::Whole, Packing::Whole);
  if (failed(storage))
    return failure();
  for (const MemoryNeed &need : storage->needs)
    if (need.isTooIntricate)
      return reportTooIntricate(need.op->getLoc());
  // The analysis takes no other stage.
  setStage(function, Stage::Messages);
  return emitMessages(function, *storage, /*isForReaders=*/false);
}

} // namespace mlir::grid

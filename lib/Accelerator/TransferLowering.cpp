//===- TransferLowering.cpp - From fetches and write-backs to rounds ------===//

#include "TransferLowering.h"
#include "Extraction.h"
#include "Transfer.h"
#include "gridloom/Dialect/Program.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::grid::tiling {

static TileTransfer getTransfer(Operation *op) {
  auto fetch = dyn_cast<FetchOp>(op);
  return fetch ? fetch.getTransfer() : cast<WriteBackOp>(op).getTransfer();
}

unsigned TransferLowering::getMemory(Value buffer) const {
  StringAttr store = cast<BufferType>(buffer.getType()).getStore();
  return getMachine(buffer.getDefiningOp())
      .findStore(store ? store.getValue() : "")
      .value_or(hierarchy.getProcessors());
}

Value TransferLowering::getBeside(Value tile, const Twine &name,
                                  ArrayRef<int64_t> shape, bool isStaging) {
  OpBuilder builder(tile.getDefiningOp());
  StringAttr label = builder.getStringAttr(name);
  auto own = cast<BufferType>(tile.getType());
  auto type =
      builder.getType<BufferType>(shape, own.getElementType(), own.getStore());
  Value &buffer = besides[{tile, label, type}];
  if (buffer)
    return buffer;
  auto alloc = AllocOp::create(builder, dropNames(tile.getLoc()), type, label);
  if (StringAttr memory = getLocalMemory(tile))
    alloc->setAttr(GridDialect::kMemoryAttr, memory);
  if (isStaging)
    alloc->setAttr(GridDialect::kStagingAttr, builder.getUnitAttr());
  for (Operation *user : tile.getUsers()) {
    builder.setInsertionPoint(user);
    if (isa<FreeOp>(user))
      FreeOp::create(builder, user->getLoc(), alloc);
  }
  return buffer = alloc;
}

/// The loops of a transfer, as far as its factors cover them.
static Problem getLoops(const TileTransfer &ends, const Tiling &tiling) {
  Problem problem;
  for (auto [loop, name, count] : llvm::enumerate(ends.loops, ends.count))
    problem.loops.push_back(
        {name,
         tiling.getProduct([&](auto factor) { return factor.loop == loop; }),
         isa<Attribute>(count) &&
                 isConstantIntValue(count, TileTransfer::kStill)
             ? Loop::Kind::Sequential
             : Loop::Kind::Parallel});
  return problem;
}

LogicalResult TransferLowering::emit(Operation *op, Phase phase) {
  TileTransfer ends = getTransfer(op);
  Tiling tiling = ends.tiling.value_or(Tiling());
  Problem problem = getLoops(ends, tiling);
  problem.radix = getRadix(getRequestedRoute(op));
  View view{ends.array, op->getLoc(), op->getLoc(), ends.words, ends.isClipped};
  std::optional<Operand> operand = measure(view, problem);
  if (!operand)
    return op->emitOpError("expects lists of subscripts that differ only by "
                           "numbers; give the others a tile of their own");
  auto fetch = dyn_cast<FetchOp>(op);
  operand->isOutput =
      !fetch || fetch.getIdentityAttr() || fetch.getInitialAttr();
  problem.operands.push_back(*operand);

  Value far = ends.outer ? ends.outer : homes.at(ends.array);
  ReusePlan plan(problem, hierarchy, tiling, getMemory(far),
                 getMemory(ends.tile), ends.isMirrored);
  const Movement &movement = plan.movements.front();
  Sizes shape(cast<BufferType>(ends.tile.getType()).getShape());
  Value landing =
      ends.isOverlapped
          ? getBeside(ends.tile, getName(ends.tile) + "_next", shape,
                      /*isStaging=*/true)
          : ends.tile;

  code.builder.setLoc(dropNames(op->getLoc()));
  OperandTransfer transfer(code, plan, view, ends,
                           phase == Phase::Move ? landing : ends.tile, far);
  if (phase == Phase::HandOver || phase == Phase::Swap) {
    transfer.handOver(landing, phase == Phase::Swap);
    return success();
  }
  if (movement.isRelayed)
    transfer.transit = getBeside(ends.tile, operand->name + "_transit", shape,
                                 ends.isOverlapped);
  Num isUntouched = fetch && fetch.getInitialAttr() ? 1 : 0;
  if (fetch && fetch.getUntouched())
    isUntouched = Num(code, fetch.getUntouched());
  if (fetch && fetch.getFollows())
    transfer.follows = Num(code, fetch.getFollows());

  if (phase == Phase::Move) {
    code.when(!isUntouched, [&] {
      if (!plan.reachesProcessors(movement))
        transfer.moveBetweenStores(/*isFetch=*/!!fetch);
      else if (!fetch)
        transfer.writeToPorts();
      else if (operand->isOutput)
        transfer.fetchFromPorts();
      else
        transfer.feed();
    });
  } else if (fetch && plan.reachesProcessors(movement)) {
    transfer.startSums(fetch.getInitialAttr(), isUntouched,
                       fetch.getIdentityAttr());
  } else if (!movement.chains.empty()) {
    std::optional<Reduction> reduction = cast<WriteBackOp>(op).getReduction();
    if (!reduction)
      return op->emitOpError("has processors that share a tile; say how to "
                             "combine their words, as in 'reduce addi'");
    if (!shape.empty())
      shape[movement.cut] = movement.thickness;
    transfer.inbox = getBeside(ends.tile, operand->name + "_inbox", shape,
                               /*isStaging=*/false);
    transfer.reduce(*reduction);
  }
  return success();
}

/// Computes `value` of the body of `loop` anew, from the `values` that are
/// known. Fails if that takes more than arithmetic.
static LogicalResult recompute(OpBuilder &builder, Value value, scf::ForOp loop,
                               IRMapping &values) {
  if (values.contains(value) || loop.isDefinedOutsideOfLoop(value))
    return success();
  Operation *source = value.getDefiningOp();
  if (!source || source->getNumRegions() > 0 || !isMemoryEffectFree(source) ||
      !llvm::all_of(source->getOperands(), [&](Value operand) {
        return succeeded(recompute(builder, operand, loop, values));
      }))
    return failure();
  builder.clone(*source, values);
  return success();
}

static LogicalResult refuseOverlap(WriteBackOp op) {
  return op.emitOpError(
      "is overlapped, so it must stand in an 'scf.for' of step 1 that moves "
      "its tile, and neither allocates its buffers nor moves its outer tile; "
      "remove 'overlapped' from the transfers of this tile");
}

LogicalResult TransferLowering::emitFor(WriteBackOp op, Num index,
                                        Phase phase) {
  auto loop = cast<scf::ForOp>(op->getParentOp());
  IRMapping values;
  values.map(loop.getInductionVar(), code.get(index));
  if (!llvm::all_of(op->getOperands(), [&](Value operand) {
        return succeeded(recompute(code.builder, operand, loop, values));
      }))
    return refuseOverlap(op);
  OwningOpRef<Operation *> copy = code.builder.clone(*op, values);
  return emit(*copy, phase);
}

/// Whether the words of an iteration of its loop can go back during the next.
static bool canWait(WriteBackOp op) {
  auto loop = dyn_cast<scf::ForOp>(op->getParentOp());
  if (!loop || !isConstantIntValue(loop.getStep(), 1) ||
      llvm::all_of(op.getFirst(), [&](Value first) {
        return loop.isDefinedOutsideOfLoop(first);
      }))
    return false;
  auto isOwn = [&](Operation *user, Value buffer) {
    return isa<FetchOp, WriteBackOp>(user) && loop->isAncestor(user) &&
           getTransfer(user).tile == buffer;
  };
  return (!op.getOuter() || llvm::none_of(op.getOuter().getUsers(),
                                          [&](Operation *user) {
                                            return isOwn(user, op.getOuter());
                                          })) &&
         llvm::all_of(op.getTile().getUsers(), [&](Operation *user) {
           return !isOwn(user, op.getTile()) || getTransfer(user).isOverlapped;
         });
}

// A node moves its staged words in the order of the program, and the words of
// an output only after the arithmetic. So that the next inputs need not wait
// for those, they go first:
//
//   fetch tile i | hand over | write tile i - 1 back | compute on tile i
LogicalResult TransferLowering::lowerOverlapped(ArrayRef<Operation *> group) {
  ImplicitLocOpBuilder &builder = code.builder;
  auto fetches = llvm::filter_to_vector(group, llvm::IsaPred<FetchOp>);
  SmallVector<WriteBackOp> writes;
  DenseSet<Value> outputs;
  for (Operation *op : group) {
    if (auto write = dyn_cast<WriteBackOp>(op)) {
      if (!canWait(write))
        return refuseOverlap(write);
      writes.push_back(write);
      outputs.insert(write.getTile());
    }
  }

  bool isFine = true;
  auto emitEach = [&](const auto &ops, Phase phase) {
    for (Operation *op : ops)
      isFine = isFine && succeeded(emit(op, phase));
  };
  // Only if an iteration comes before `end`.
  auto emitWritesBefore = [&](Value end, Phase phase) {
    auto loop = cast<scf::ForOp>(group.front()->getParentOp());
    Num next(code, end);
    code.when(next > Num(code, loop.getLowerBound()), [&] {
      for (WriteBackOp write : writes)
        isFine = isFine && succeeded(emitFor(write, next - 1, phase));
    });
  };

  builder.setInsertionPointToStart(group.front()->getBlock());
  for (Operation *fetch : fetches) {
    builder.setInsertionPoint(fetch);
    emitEach(ArrayRef(fetch), Phase::Move);
  }
  auto loop = dyn_cast<scf::ForOp>(group.front()->getParentOp());
  if (!writes.empty())
    emitWritesBefore(loop.getInductionVar(), Phase::Compute);
  emitEach(writes, Phase::Swap);
  for (Operation *fetch : fetches)
    if (!outputs.contains(cast<FetchOp>(fetch).getTile()))
      emitEach(ArrayRef(fetch), Phase::HandOver);
  emitEach(fetches, Phase::Compute);
  if (writes.empty())
    return success(isFine);
  emitWritesBefore(loop.getInductionVar(), Phase::Move);

  builder.setInsertionPointAfter(loop);
  for (Phase phase : {Phase::Compute, Phase::Swap, Phase::Move})
    emitWritesBefore(loop.getUpperBound(), phase);
  return success(isFine);
}

LogicalResult TransferLowering::lower(ArrayRef<Operation *> ops) {
  // By their block and their memory.
  llvm::MapVector<std::pair<Block *, unsigned>, SmallVector<Operation *>>
      groups;
  for (Operation *op : ops) {
    if (TileTransfer ends = getTransfer(op); ends.isOverlapped) {
      groups[{op->getBlock(), getMemory(ends.tile)}].push_back(op);
      continue;
    }
    code.builder.setInsertionPoint(op);
    bool isFetch = isa<FetchOp>(op);
    if (failed(emit(op, isFetch ? Phase::Move : Phase::Compute)) ||
        failed(emit(op, isFetch ? Phase::Compute : Phase::Move)))
      return failure();
  }
  return success(llvm::all_of(groups, [&](const auto &group) {
    return succeeded(lowerOverlapped(group.second));
  }));
}

} // namespace mlir::grid::tiling

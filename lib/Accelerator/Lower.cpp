//===- Lower.cpp - From transfers of tiles to messages --------------------===//

#include "Extraction.h"
#include "Transfer.h"

#include "gridloom/Accelerator/Stages.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/CSE.h"

namespace mlir::grid::tiling {

/// The buffer of each array, in its store.
using Homes = DenseMap<Value, Value>;

namespace {
/// Replaces the transfers of one nest by rounds.
class TransferLowering {
public:
  TransferLowering(RoundCode &code, const Hierarchy &hierarchy,
                   const Homes &homes)
      : code(code), hierarchy(hierarchy), homes(homes) {}

  LogicalResult lower(Operation *op, const TileTransfer &ends);

private:
  /// A buffer that lives as long as `tile`, and serves all its transfers.
  Value getBeside(Value tile, const Twine &name, ArrayRef<int64_t> shape);
  unsigned getMemory(Value buffer) const {
    StringAttr store = cast<BufferType>(buffer.getType()).getStore();
    return getMachine(buffer.getDefiningOp())
        .findStore(store ? store.getValue() : "")
        .value_or(hierarchy.getProcessors());
  }

  RoundCode &code;
  const Hierarchy &hierarchy;
  const Homes &homes;
  DenseMap<std::tuple<Value, Attribute, Type>, Value> besides;
};
} // namespace

Value TransferLowering::getBeside(Value tile, const Twine &name,
                                  ArrayRef<int64_t> shape) {
  OpBuilder builder(tile.getDefiningOp());
  StringAttr label = builder.getStringAttr(name);
  auto type = builder.getType<BufferType>(
      shape, cast<BufferType>(tile.getType()).getElementType());
  Value &buffer = besides[{tile, label, type}];
  if (buffer)
    return buffer;
  buffer = AllocOp::create(builder, dropNames(tile.getLoc()), type, label);
  for (Operation *user : tile.getUsers()) {
    builder.setInsertionPoint(user);
    if (isa<FreeOp>(user))
      FreeOp::create(builder, user->getLoc(), buffer);
  }
  return buffer;
}

LogicalResult TransferLowering::lower(Operation *op, const TileTransfer &ends) {
  Tiling tiling = ends.tiling.value_or(Tiling());
  Problem problem;
  for (auto [loop, name, count] : llvm::enumerate(ends.loops, ends.count))
    problem.loops.push_back(
        {name,
         tiling.getProduct([&](auto factor) { return factor.loop == loop; }),
         isa<Attribute>(count) &&
                 isConstantIntValue(count, TileTransfer::kStill)
             ? Loop::Kind::Sequential
             : Loop::Kind::Parallel});
  View view{ends.array, op->getLoc(), op->getLoc(), ends.words, ends.isClipped};
  std::optional<Operand> operand = measure(view, problem);
  if (!operand)
    return op->emitOpError("expects lists of subscripts that differ only by "
                           "numbers; give the others a tile of their own");
  auto fetch = dyn_cast<FetchOp>(op);
  operand->isOutput = !fetch || fetch.getIdentityAttr();
  problem.operands.push_back(*operand);

  Value far = ends.outer ? ends.outer : homes.at(ends.array);
  ReusePlan plan(problem, hierarchy, tiling, getMemory(far),
                 getMemory(ends.tile), ends.isMirrored);
  const Movement &movement = plan.movements.front();
  code.builder.setInsertionPoint(op);
  code.builder.setLoc(dropNames(op->getLoc()));
  OperandTransfer transfer(code, plan, view, ends, far);
  if (fetch && fetch.getFollows())
    transfer.follows = Num(code, fetch.getFollows());
  if (!plan.reachesProcessors(movement)) {
    transfer.moveBetweenStores(/*isFetch=*/!!fetch);
    return success();
  }

  Sizes shape(cast<BufferType>(ends.tile.getType()).getShape());
  if (movement.isRelayed)
    transfer.transit = getBeside(ends.tile, operand->name + "_transit", shape);
  if (fetch) {
    if (TypedAttr identity = fetch.getIdentityAttr())
      transfer.startSums(identity);
    else
      transfer.feed();
    return success();
  }
  std::optional<Reduction> reduction = cast<WriteBackOp>(op).getReduction();
  if (!movement.chains.empty()) {
    if (!reduction)
      return op->emitOpError("has processors that share a tile; say how to "
                             "combine their words, as in 'reduce addi'");
    if (!shape.empty())
      shape[movement.cut] = movement.thickness;
    transfer.inbox = getBeside(ends.tile, operand->name + "_inbox", shape);
    transfer.reduce(*reduction);
  }
  transfer.writeToPorts();
  return success();
}

static LogicalResult lowerNest(NestOp nest, const Hierarchy &hierarchy,
                               const Homes &homes) {
  RoundCode code(OpBuilder::atBlockBegin(nest.getBody()), nest.getLoc());
  TransferLowering lowering(code, hierarchy, homes);
  SmallVector<Operation *> ops;
  nest.walk([&](Operation *op) {
    if (isa<FetchOp, WriteBackOp, ParallelOp>(op))
      ops.push_back(op);
  });
  bool isLowered = llvm::all_of(ops, [&](Operation *op) {
    if (auto fetch = dyn_cast<FetchOp>(op))
      return succeeded(lowering.lower(op, fetch.getTransfer()));
    if (auto writeBack = dyn_cast<WriteBackOp>(op))
      return succeeded(lowering.lower(op, writeBack.getTransfer()));
    auto parallel = cast<ParallelOp>(op);
    OpBuilder builder(op);
    RoundOp::create(builder, op->getLoc(), parallel.getCurve(),
                    parallel.getBox())
        .getRegion()
        .takeBody(parallel.getRegion());
    return true;
  });
  for (Operation *op : ops)
    op->erase();
  code.builder.setInsertionPointToEnd(nest.getBody());
  return success(isLowered);
}

static Homes emitHomes(func::FuncOp function, StringAttr outermost) {
  Homes homes;
  NameScope names;
  auto builder = OpBuilder::atBlockBegin(&function.front());
  for (Value array : getArrays(function)) {
    ResidenceAttr residence = getResidence(array);
    StringAttr store = residence ? residence.getStore() : outermost;
    setResidence(array, nullptr);
    std::string name = names.claim(getName(array));
    Location location = dropNames(array.getLoc());
    if (Operation *definition = array.getDefiningOp())
      builder.setInsertionPointAfter(definition);
    if (!array.getDefiningOp<memref::AllocOp>()) {
      homes[array] = HomeOp::create(builder, location, array, store);
      continue;
    }
    auto type = cast<MemRefType>(array.getType());
    auto [first, last] = getLifetime(array);
    if (!first)
      continue;
    builder.setInsertionPoint(first);
    homes[array] = AllocOp::create(
        builder, getArrayLoc(name, getIdentifier(array), location),
        builder.getType<BufferType>(type.getShape(), type.getElementType(),
                                    store),
        builder.getStringAttr(name));
    builder.setInsertionPointAfter(last);
    FreeOp::create(builder, location, homes[array]);
  }
  return homes;
}

LogicalResult checkForStores(func::FuncOp function) {
  constexpr StringLiteral kRemedy = ", or use a machine without stores";
  std::string outermost = getHierarchy(function).getMemoryName(0);
  for (Value array : getArrays(function)) {
    if (getLayout(array))
      return emitError(array.getLoc())
             << "'" << getName(array)
             << "' has a layout, but on this machine arrays live in a store; "
                "remove the layout"
             << kRemedy;
    if (ResidenceAttr residence = getResidence(array);
        residence && residence.getStore() != outermost)
      return emitError(array.getLoc())
             << "'" << getName(array) << "' resides in " << residence.getStore()
             << ", but between nests arrays live in the outermost store; write "
                "\""
             << outermost << "\"";
  }
  for (Operation &op : function.getOps())
    if (isPrimitive(&op))
      return emitError(op.getLoc())
             << "'" << op.getName()
             << "' needs its arrays on the processors, but on this machine "
                "they live in a store; write it as loops"
             << kRemedy;
  return success();
}

/// Only transfers may name the arrays, and they nothing else.
static LogicalResult checkUses(func::FuncOp function) {
  SmallVector<Value> list = getArrays(function);
  DenseSet<Value> arrays(list.begin(), list.end());
  WalkResult result = function.walk([&](Operation *op) -> WalkResult {
    if (isa<FetchOp, WriteBackOp>(op) ==
        llvm::any_of(op->getOperands(),
                     [&](Value operand) { return arrays.contains(operand); }))
      return WalkResult::advance();
    return op->emitOpError("cannot reach this array; behind stores, "
                           "'grid.fetch' and 'grid.write_back' move tiles of "
                           "whole arrays, and other ops use those tiles");
  });
  return failure(result.wasInterrupted());
}

LogicalResult lowerTransfers(func::FuncOp function) {
  auto nests = llvm::to_vector(function.getOps<NestOp>());
  for (NestOp nest : nests)
    for (auto array :
         llvm::make_early_inc_range(nest.getOps<memref::AllocOp>()))
      array->moveBefore(nest);
  if (failed(checkForStores(function)) || failed(checkUses(function)))
    return failure();
  MLIRContext *context = function.getContext();
  Hierarchy hierarchy = getHierarchy(function);
  getMachine(function).setCapacity(getMemory(function));
  Homes homes =
      emitHomes(function, StringAttr::get(context, hierarchy.getMemoryName(0)));
  IRRewriter rewriter(context);
  for (NestOp nest : nests) {
    if (failed(lowerNest(nest, hierarchy, homes)))
      return failure();
    rewriter.inlineBlockBefore(nest.getBody(), nest);
    nest.erase();
  }
  for (auto array :
       llvm::make_early_inc_range(function.getOps<memref::AllocOp>()))
    array.erase();
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, function);
  return success();
}

} // namespace mlir::grid::tiling

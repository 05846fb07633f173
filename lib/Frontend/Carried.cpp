//===- Carried.cpp - Results of loops and conditions in memory ------------===//

#include "Plain.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;
using namespace mlir::affine;
using namespace mlir::grid;
using namespace mlir::grid::frontend;

/// How many ops may separate a loop from the load or store of its accumulator.
/// The bound keeps the total time of the searches linear.
static constexpr unsigned kReach = 256;

namespace {
/// The word in which a value is kept.
struct Storage {
  Value array;
  AffineMap map;
  SmallVector<Value> operands;
  Location loc;

  Value load(OpBuilder &builder) const {
    return AffineLoadOp::create(builder, loc, array, map, operands);
  }
  void store(OpBuilder &builder, Value value) const {
    AffineStoreOp::create(builder, loc, value, array, map, operands);
  }
};
} // namespace

static bool touches(Operation *op, Value array) {
  return op
      ->walk([&](Operation *nested) {
        return getAccessedArray(nested) == array ? WalkResult::interrupt()
                                                 : WalkResult::advance();
      })
      .wasInterrupted();
}

/// The next op after `op` to touch `array`, if that is a store.
static AffineStoreOp findNextStore(Operation *op, Value array) {
  for (unsigned left = kReach; left > 0 && (op = op->getNextNode()); --left)
    if (touches(op, array))
      return dyn_cast<AffineStoreOp>(op);
  return {};
}

/// The store of `result`, if nothing touches its array before it.
static AffineStoreOp findFinalStore(OpResult result) {
  for (Operation *user : result.getUsers())
    if (auto store = dyn_cast<AffineStoreOp>(user);
        store && store->getBlock() == result.getOwner()->getBlock() &&
        findNextStore(result.getOwner(), store.getMemref()) == store)
      return store;
  return {};
}

/// Whether the word that `load` read is unchanged when `op` starts.
static bool isCurrent(AffineLoadOp load, Operation *op) {
  for (unsigned left = kReach; left > 0 && (op = op->getPrevNode()); --left) {
    if (op == load)
      return true;
    if (!isa<AffineLoadOp>(op) && touches(op, load.getMemref()))
      return false;
  }
  return false;
}

/// Keeps `result` in the word that `store` is about to overwrite or, without a
/// store, in a new rank-0 array.
static Storage assignStorage(OpResult result, AffineStoreOp store) {
  Operation *op = result.getOwner();
  Storage storage =
      store ? Storage{store.getMemref(), store.getMap(), store.getIndices(),
                      store.getLoc()}
            : Storage{createCell(op, op->getLoc(), result.getType()),
                      AffineMap::get(op->getContext()),
                      {},
                      op->getLoc()};
  if (store && store.getValue() == result)
    store.erase();
  OpBuilder builder(op->getContext());
  builder.setInsertionPointAfter(op);
  if (!result.use_empty())
    result.replaceAllUsesWith(storage.load(builder));
  return storage;
}

/// Where to store `next`, the new value of `carried`: as soon as it is known,
/// unless the old value is still needed then.
static Operation *findUpdatePoint(BlockArgument carried, Value next) {
  Block *body = carried.getOwner();
  Operation *definition = next.getDefiningOp();
  if (!definition || definition->getBlock() != body ||
      llvm::any_of(carried.getUsers(), [&](Operation *user) {
        return definition->isBeforeInBlock(body->findAncestorOpInBlock(*user));
      }))
    return body->getTerminator();
  return definition->getNextNode();
}

static void storeCarried(AffineForOp loop, unsigned index) {
  OpResult result = loop->getResult(index);
  Value initial = loop.getInits()[index];
  auto load = initial.getDefiningOp<AffineLoadOp>();
  AffineStoreOp store = findFinalStore(result);
  if (!store && load) {
    store = findNextStore(loop, load.getMemref());
    if (store && !isSameWord(load, store))
      store = {};
  }
  if (store && touches(loop, store.getMemref()))
    store = {};
  bool isInPlace =
      store && load && isSameWord(load, store) && isCurrent(load, loop);
  Storage storage = assignStorage(result, store);

  OpBuilder builder(loop);
  if (!isInPlace)
    storage.store(builder, initial);
  BlockArgument carried = loop.getRegionIterArgs()[index];
  OpOperand &next = loop.getBody()->getTerminator()->getOpOperand(index);
  builder.setInsertionPoint(findUpdatePoint(carried, next.get()));
  storage.store(builder, next.get());
  builder.setInsertionPointToStart(loop.getBody());
  carried.replaceAllUsesWith(storage.load(builder));
}

static void storeResults(AffineForOp loop) {
  for (unsigned index : llvm::seq(loop.getNumResults()))
    storeCarried(loop, index);
  loop.getBody()->getTerminator()->setOperands({});
  loop.getBody()->eraseArguments(1, loop.getNumResults());
  OpBuilder builder(loop);
  AffineForOp::create(builder, loop.getLoc(), loop.getLowerBoundOperands(),
                      loop.getLowerBoundMap(), loop.getUpperBoundOperands(),
                      loop.getUpperBoundMap())
      .getRegion()
      .takeBody(loop.getRegion());
  loop.erase();
}

static void storeResults(AffineIfOp op) {
  for (OpResult result : op->getResults()) {
    Storage storage = assignStorage(result, findFinalStore(result));
    for (Region &region : op->getRegions()) {
      Operation *yield = region.front().getTerminator();
      OpBuilder builder(yield);
      storage.store(builder, yield->getOperand(result.getResultNumber()));
    }
  }
  OpBuilder builder(op);
  auto bare = AffineIfOp::create(builder, op.getLoc(), op.getIntegerSet(),
                                 op.getOperands(), /*withElseRegion=*/true);
  for (auto [to, from] :
       llvm::zip_equal(bare->getRegions(), op->getRegions())) {
    from.front().getTerminator()->setOperands({});
    to.takeBody(from);
  }
  op.erase();
}

void frontend::storeCarriedValues(func::FuncOp function) {
  // Outer ops come first, so that inner ones can accumulate in their words.
  SmallVector<Operation *> ops;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<AffineForOp, AffineIfOp>(op) && op->getNumResults() > 0)
      ops.push_back(op);
    return isa<NestOp>(op) || isPrimitive(op) ? WalkResult::skip()
                                              : WalkResult::advance();
  });
  for (Operation *op : ops) {
    if (auto loop = dyn_cast<AffineForOp>(op))
      storeResults(loop);
    else
      storeResults(cast<AffineIfOp>(op));
  }
}

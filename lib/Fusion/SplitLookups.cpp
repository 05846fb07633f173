//===- SplitLookups.cpp - Subscripts from memory, as moves of rows --------===//

#include "gridloom/Dialect/Program.h"
#include "gridloom/Fusion/BoxNest.h"
#include "gridloom/Fusion/Split.h"
#include "gridloom/Rewrites/Rewrites.h"

#include "mlir/Dialect/Affine/Analysis/Utils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::grid::fusion {

using affine::AffineForOp;
using Loops = SmallVector<AffineForOp>;

namespace {
/// The ops of a statement that some values are computed from, in their order,
/// and the loops whose variables they use.
struct Slice {
  Slice(StmtOp statement, ValueRange values);

  SetVector<Operation *> ops;
  DenseSet<Operation *> loops;
};

class LookupSplitter {
public:
  explicit LookupSplitter(StmtOp statement)
      : statement(statement), builder(statement->getParentOp()) {}

  bool applies() const;
  void run();

private:
  /// Emits a nest over `loops` that computes `values`. `finish` gets the cloned
  /// values, the loop variables shifted to start at 0, and the coordinates.
  void emitNest(ArrayRef<AffineForOp> loops, ValueRange values,
                function_ref<void(IRMapping &, Exprs, ValueRange)> finish);
  void splitAccess(Operation *access, Value table, ValueRange subscripts);

  StmtOp statement;
  OpBuilder builder;
  unsigned numNests = 0;
};
} // namespace

Slice::Slice(StmtOp statement, ValueRange values) {
  DenseSet<Operation *> needed;
  SmallVector<Value> pending(values);
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    Operation *source = value.getDefiningOp();
    if (AffineForOp loop = affine::getForInductionVarOwner(value))
      loops.insert(loop);
    else if (source && statement->isAncestor(source) &&
             needed.insert(source).second)
      llvm::append_range(pending, source->getOperands());
  }
  statement.walk([&](Operation *op) {
    if (needed.contains(op))
      ops.insert(op);
  });
}

static Loops getLoops(Operation *op) {
  Loops loops;
  affine::getAffineForIVs(*op, &loops);
  return loops;
}

static Interval getRange(AffineForOp loop) {
  return {loop.getConstantLowerBound(), loop.getConstantUpperBound() - 1};
}

static Exprs getCounts(ArrayRef<AffineForOp> loops) {
  return llvm::map_to_vector(llvm::enumerate(loops), [](const auto &loop) {
    return getAffineDimExpr(loop.index(), loop.value()->getContext()) -
           getRange(loop.value()).min;
  });
}

static bool isUnderstood(Operation *op) {
  if (auto loop = dyn_cast<AffineForOp>(op))
    return loop.hasConstantBounds() && loop.getStepAsInt() == 1 &&
           loop.getNumResults() == 0 && getRange(loop).size() > 0;
  if (isa<memref::LoadOp, memref::StoreOp>(op))
    return op->getNumOperands() + op->getNumResults() > 2;
  return isa<affine::AffineLoadOp, affine::AffineStoreOp, cf::AssertOp>(op) ||
         (op->getNumRegions() == 0 && isMemoryEffectFree(op));
}

// Each store gets a nest of its own. So an array that the statement writes may
// be read only for its one store, in the same iteration.
bool LookupSplitter::applies() const {
  StmtOp op = statement;
  SmallVector<Operation *> sinks;
  DenseMap<Value, Operation *> stores;
  bool hasLookup = false;
  WalkResult result = op.getBody()->walk([&](Operation *inner) {
    hasLookup |= isa<memref::LoadOp, memref::StoreOp>(inner);
    bool isStore = isa<affine::AffineStoreOp, memref::StoreOp>(inner);
    if (isStore || isa<cf::AssertOp>(inner))
      sinks.push_back(inner);
    return isUnderstood(inner) &&
                   (!isStore ||
                    stores.try_emplace(inner->getOperand(1), inner).second)
               ? WalkResult::advance()
               : WalkResult::interrupt();
  });
  auto readsSafely = [&](Operation *sink, Operation *source) {
    if (!isa<affine::AffineLoadOp, memref::LoadOp>(source))
      return true;
    if (isa<memref::LoadOp>(source) &&
        llvm::any_of(Slice(op, source->getResults()).ops, [&](Operation *each) {
          return each->getNumOperands() > 0 &&
                 stores.contains(each->getOperand(0));
        }))
      return false;
    Operation *store = stores.lookup(source->getOperand(0));
    return !store || (store == sink && isa<affine::AffineStoreOp>(sink) &&
                      source->getBlock() == sink->getBlock());
  };
  return hasLookup && !result.wasInterrupted() &&
         llvm::all_of(sinks, [&](Operation *sink) {
           return llvm::all_of(
               Slice(op, sink->getOperands()).ops,
               [&](Operation *source) { return readsSafely(sink, source); });
         });
}

void LookupSplitter::emitNest(
    ArrayRef<AffineForOp> loops, ValueRange values,
    function_ref<void(IRMapping &, Exprs, ValueRange)> finish) {
  emitBoxNest(builder, statement.getLoc(),
              statement.getLabel() + "." + Twine(numNests++),
              llvm::map_to_vector(loops, getRange), [&](ValueRange at) {
                IRMapping copies;
                for (auto [loop, coordinate] : llvm::zip_equal(loops, at))
                  copies.map(AffineForOp(loop).getInductionVar(), coordinate);
                for (Operation *op : Slice(statement, values).ops)
                  builder.clone(*op, copies);
                finish(copies, getCounts(loops), at);
              });
}

void LookupSplitter::splitAccess(Operation *access, Value table,
                                 ValueRange subscripts) {
  bool isLoad = isa<memref::LoadOp>(access);
  Location location = dropNames(access->getLoc());
  // A loop that is the last subscript, and in no other, runs along a row.
  AffineForOp along = affine::getForInductionVarOwner(subscripts.back());
  if (Slice(statement, subscripts.drop_back()).loops.contains(along))
    along = nullptr;
  Slice named(statement, subscripts);
  Loops loops = llvm::filter_to_vector(getLoops(access), [&](AffineForOp loop) {
    return loop != along && (!isLoad || named.loops.contains(loop));
  });

  auto createArray = [&](StringRef suffix, int64_t last, Type word) {
    auto shape = llvm::map_to_vector(
        loops, [](AffineForOp loop) { return getRange(loop).size(); });
    shape.push_back(last);
    return createTemporary(builder, location, table, suffix, shape, word);
  };
  Value at = createArray("_at", std::ssize(subscripts), builder.getIndexType());
  Value rows = createArray("_rows", along ? getRange(along).size() : 1,
                           getElementTypeOrSelf(table));
  for (auto [dimension, subscript] : llvm::enumerate(subscripts)) {
    emitNest(loops, subscript,
             [&](IRMapping &copies, Exprs word, ValueRange i) {
               word.push_back(builder.getAffineConstantExpr(dimension));
               Value value = along && subscript == along.getInductionVar()
                                 ? arith::ConstantIndexOp::create(
                                       builder, location, getRange(along).min)
                                 : copies.lookupOrDefault(subscript);
               emitStore(builder, location, value, at, word, i);
             });
  }

  if (along)
    loops.push_back(along);
  Exprs word = getCounts(loops);
  word.resize(cast<MemRefType>(rows.getType()).getRank(),
              builder.getAffineConstantExpr(0));
  if (isLoad) {
    ReadRowsOp::create(builder, location, table, at, rows);
    OpBuilder inside(access);
    auto variables = llvm::map_to_vector(loops, [](AffineForOp loop) -> Value {
      return loop.getInductionVar();
    });
    access->getResult(0).replaceAllUsesWith(
        emitLoad(inside, access->getLoc(), rows, word, variables));
    return;
  }
  Value value = access->getOperand(0);
  emitNest(loops, value, [&](IRMapping &copies, const Exprs &, ValueRange i) {
    emitStore(builder, location, copies.lookupOrDefault(value), rows, word, i);
  });
  WriteRowsOp::create(builder, location, table, at, rows);
}

void LookupSplitter::run() {
  SmallVector<Operation *> ops;
  statement.getBody()->walk([&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ops) {
    if (auto load = dyn_cast<memref::LoadOp>(op))
      splitAccess(op, load.getMemRef(), load.getIndices());
    else if (auto store = dyn_cast<memref::StoreOp>(op))
      splitAccess(op, store.getMemRef(), store.getIndices());
    else if (isa<affine::AffineStoreOp, cf::AssertOp>(op))
      emitNest(getLoops(op), op->getOperands(),
               [&](IRMapping &copies, const Exprs &, ValueRange) {
                 builder.clone(*op, copies);
               });
  }
  statement->getParentOp()->erase();
}

void splitLookups(func::FuncOp function) {
  for (NestOp nest : llvm::to_vector(function.getOps<NestOp>())) {
    if (!llvm::hasSingleElement(*nest.getBody()) || isOnProcessors(nest))
      continue;
    auto statement = dyn_cast<StmtOp>(nest.getBody()->front());
    if (!statement || isPinned(statement) || !isOpaque(statement))
      continue;
    if (LookupSplitter splitter(statement); splitter.applies())
      splitter.run();
  }
}

} // namespace mlir::grid::fusion

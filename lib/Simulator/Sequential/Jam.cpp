//===- Jam.cpp - Unroll-and-jam of independent loops ----------------------===//
//
// The sequential run is an independent check of the mapper, so this uses none
// of its dependence analysis. It knows one test, which needs no solver:
// iterations are independent if each array that they write has their counter as
// a subscript, in the same dimension of every access.
//
//===----------------------------------------------------------------------===//

#include "Jam.h"

#include "Guards.h"
#include "gridloom/Algorithms/Code.h"
#include "gridloom/Dialect/Arithmetic.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Utils/Utils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::grid {

/// The iterations of a tile along each loop. The innermost is long if it walks
/// along rows, and otherwise touches no more rows than a cache has ways. A tile
/// of f64 and the rows that it reads then stay in the L2 cache.
static constexpr int64_t kOuterSide = 32;
static constexpr int64_t kSideAlongRows = 256;
static constexpr int64_t kSideAcrossRows = 8;

/// An identity for the storage of `array`. Null if that is unknown, or if two
/// subscripts could name one word.
static const void *getStorage(Value array) {
  Operation *op = array.getDefiningOp();
  if (!op) {
    Block *block = array.getParentBlock();
    return block->isEntryBlock() && isa<func::FuncOp>(block->getParentOp())
               ? array.getAsOpaquePointer()
               : nullptr;
  }
  if (isa<memref::AllocOp, memref::AllocaOp>(op))
    return op;
  if (auto global = dyn_cast<memref::GetGlobalOp>(op))
    return global.getNameAttr().getAsOpaquePointer();
  if (isa<memref::CastOp, memref::CollapseShapeOp, memref::ExpandShapeOp,
          memref::SubViewOp, memref::TransposeOp>(op))
    return getStorage(op->getOperand(0));
  return nullptr;
}

namespace {
struct Access {
  Value array;
  ValueRange subscripts;
  bool isWrite = false;
};
} // namespace

/// Nothing if `loop` has other effects than its accesses and its faults.
static std::optional<SmallVector<Access>> getAccesses(scf::ForOp loop) {
  SmallVector<Access> accesses;
  WalkResult result = loop.getBody()->walk([&](Operation *op) -> WalkResult {
    if (auto load = dyn_cast<memref::LoadOp>(op))
      accesses.push_back({load.getMemref(), load.getIndices()});
    else if (auto store = dyn_cast<memref::StoreOp>(op))
      accesses.push_back({store.getMemref(), store.getIndices(), true});
    else if (auto call = dyn_cast<func::CallOp>(op))
      return success(call.getCallee() == kFaultFunction);
    else if (!isa<scf::ForOp, scf::IfOp>(op) && !isMemoryEffectFree(op))
      return failure();
    return success(
        llvm::none_of(op->getResultTypes(), llvm::IsaPred<BaseMemRefType>));
  });
  return result.wasInterrupted() ? std::nullopt : std::optional(accesses);
}

static bool isIndependent(scf::ForOp loop) {
  if (loop.getNumResults() > 0 || !isOneInteger(loop.getStep()) ||
      !loop.getInductionVar().getType().isIndex() || loop.getUnsignedCmp())
    return false;
  std::optional<SmallVector<Access>> accesses = getAccesses(loop);
  if (!accesses)
    return false;
  DenseMap<const void *, SmallVector<Access>> byStorage;
  for (const Access &access : *accesses)
    byStorage[getStorage(access.array)].push_back(access);
  auto isDisjoint = [&](ArrayRef<Access> group) {
    auto hasCounterAt = [&](size_t dim) {
      return llvm::all_of(group, [&](const Access &access) {
        return access.array == group.front().array &&
               access.subscripts[dim] == loop.getInductionVar();
      });
    };
    return llvm::none_of(group, std::mem_fn(&Access::isWrite)) ||
           llvm::any_of(llvm::seq(group.front().subscripts.size()),
                        hasCounterAt);
  };
  return !byStorage.contains(nullptr) &&
         llvm::all_of(llvm::make_second_range(byStorage), isDisjoint);
}

/// Whether consecutive iterations reach consecutive words, or the same one.
static bool isContiguous(scf::ForOp loop) {
  return llvm::all_of(*getAccesses(loop), [&](const Access &access) {
    return access.subscripts.empty() ||
           !llvm::is_contained(access.subscripts.drop_back(),
                               loop.getInductionVar());
  });
}

static bool hasBoundsFromOutside(scf::ForOp inner, scf::ForOp outer) {
  return llvm::all_of(
      ValueRange{inner.getLowerBound(), inner.getUpperBound(), inner.getStep()},
      [&](Value bound) { return outer.isDefinedOutsideOfLoop(bound); });
}

namespace {
/// Rewrites one or two perfectly nested, independent loops.
class Jam {
public:
  explicit Jam(ArrayRef<scf::ForOp> band)
      : band(band), code(OpBuilder(band.front()), band.front()->getLoc()) {}

  /// Whether all the iterations of `band` can run `op` together.
  static bool isShared(Operation *op, ArrayRef<scf::ForOp> band) {
    auto loop = dyn_cast<scf::ForOp>(op);
    return loop && hasBoundsFromOutside(loop, band.front()) &&
           !isIndependent(loop);
  }

  void emitTiles(size_t depth = 0);

private:
  /// A value, and the value that it becomes in the next iteration of a loop.
  using Transfer = std::pair<Value, Value>;

  void emitBlock(Block &block, ValueRange carried);
  void emitShared(scf::ForOp loop);
  void emitForEach(ArrayRef<Operation *> ops, ArrayRef<Transfer> transfers);
  void emitOps(ArrayRef<Operation *> ops, ArrayRef<Transfer> transfers,
               ArrayRef<Num> point);
  bool isUniform(Value value) {
    return uniforms.contains(value) ||
           scf::ForOp(band.front()).isDefinedOutsideOfLoop(value);
  }
  Value getSlots(Value value);

  ArrayRef<scf::ForOp> band;
  Code code;
  /// The most iterations of a tile, its first one, and how many it has.
  SmallVector<int64_t, 2> sides;
  Nums origin;
  Nums extents;
  /// The values that are the same in all iterations of a tile.
  IRMapping uniforms;
  /// For another value that outlives its loops over the tile, an array with a
  /// word for each iteration.
  DenseMap<Value, Value> slots;
};
} // namespace

Value Jam::getSlots(Value value) {
  Value &array = slots[value];
  if (!array) {
    auto top = OpBuilder::atBlockBegin(
        &band.front()->getParentOfType<func::FuncOp>().front());
    array = memref::AllocOp::create(top, value.getLoc(),
                                    MemRefType::get(sides, value.getType()));
  }
  return array;
}

void Jam::emitOps(ArrayRef<Operation *> ops, ArrayRef<Transfer> transfers,
                  ArrayRef<Num> point) {
  IRMapping values = uniforms;
  for (auto [loop, first, offset] : llvm::zip_equal(band, origin, point))
    values.map(scf::ForOp(loop).getInductionVar(), code.get(first + offset));
  auto get = [&](Value value) {
    if (!values.contains(value) && !isUniform(value))
      values.map(value, code.get(Word(code, getSlots(value), point)));
    return values.lookupOrDefault(value);
  };

  DenseSet<Operation *> members(llvm::from_range, ops);
  for (Operation *op : ops) {
    SetVector<Value> inputs(llvm::from_range, op->getOperands());
    getUsedValuesDefinedAbove(op->getRegions(), inputs);
    for (Value input : inputs)
      get(input);
    code.builder.clone(*op, values);
  }
  SmallVector<Transfer> stores;
  for (auto [from, to] : transfers)
    stores.emplace_back(get(from), to);
  for (Operation *op : ops) {
    auto isLater = [&](Operation *user) {
      return !members.contains(op->getBlock()->findAncestorOpInBlock(*user));
    };
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUsers(), isLater))
        stores.emplace_back(get(result), result);
  }
  for (auto [word, value] : stores)
    Word(code, getSlots(value), point) = Num(code, word);
}

/// Emits loops over the tile, which run `ops` and then make `transfers`.
void Jam::emitForEach(ArrayRef<Operation *> ops, ArrayRef<Transfer> transfers) {
  if (!ops.empty() || !transfers.empty())
    code.forEachPoint(
        extents, [&](ArrayRef<Num> point) { emitOps(ops, transfers, point); });
}

void Jam::emitShared(scf::ForOp loop) {
  for (auto [result, carried] :
       llvm::zip_equal(loop.getResults(), loop.getRegionIterArgs())) {
    Value shared = getSlots(carried);
    slots[result] = shared;
  }
  auto copy = scf::ForOp::create(code.builder, loop.getLowerBound(),
                                 loop.getUpperBound(), loop.getStep());
  copy.setUnsignedCmp(loop.getUnsignedCmp());
  uniforms.map(loop.getInductionVar(), copy.getInductionVar());
  OpBuilder::InsertionGuard restore(code.builder);
  code.builder.setInsertionPointToStart(copy.getBody());
  emitBlock(*loop.getBody(), loop.getRegionIterArgs());
}

void Jam::emitBlock(Block &block, ValueRange carried) {
  SmallVector<Operation *> pending;
  auto flush = [&](ValueRange from, ValueRange to) {
    SmallVector<Transfer> transfers;
    for (auto [value, next] : llvm::zip_equal(from, to))
      transfers.emplace_back(value, next);
    emitForEach(pending, transfers);
    pending.clear();
  };
  for (Operation &op : block.without_terminator()) {
    if (isShared(&op, band)) {
      auto loop = cast<scf::ForOp>(op);
      flush(loop.getInitArgs(), loop.getRegionIterArgs());
      emitShared(loop);
    } else if (op.getNumRegions() == 0 && isSafeToSpeculate(&op) &&
               llvm::all_of(op.getOperands(),
                            [&](Value each) { return isUniform(each); })) {
      code.builder.clone(op, uniforms);
    } else {
      pending.push_back(&op);
    }
  }
  flush(block.getTerminator()->getOperands(), carried);
}

void Jam::emitTiles(size_t depth) {
  if (depth == band.size())
    return emitBlock(*scf::ForOp(band.back()).getBody(), {});
  scf::ForOp loop = band[depth];
  int64_t side = kOuterSide;
  if (loop == band.back())
    side = isContiguous(loop) ? kSideAlongRows : kSideAcrossRows;
  Num first(code, loop.getLowerBound());
  Num end(code, loop.getUpperBound());
  code.loop("tile", divideUp(max(end - first, 0), side), [&](Num tile) {
    sides.push_back(side);
    origin.push_back(first + tile * side);
    extents.push_back(min(end - origin.back(), side));
    emitTiles(depth + 1);
  });
}

/// `loop`, and the loop that is all of its body if both can be tiled together.
static SmallVector<scf::ForOp, 2> getBand(scf::ForOp loop) {
  SmallVector<scf::ForOp, 2> band = {loop};
  auto body = loop.getBody()->without_terminator();
  if (llvm::hasSingleElement(body))
    if (auto inner = dyn_cast<scf::ForOp>(*body.begin());
        inner && hasBoundsFromOutside(inner, loop) && isIndependent(inner))
      band.push_back(inner);
  return band;
}

/// Lowering and unrolling leave the bounds of each loop just before it.
static void hoistConstants(Operation *root, Block &entry) {
  SmallVector<Operation *> constants;
  root->walk([&](arith::ConstantOp op) { constants.push_back(op); });
  for (Operation *constant : constants)
    constant->moveBefore(&entry, entry.begin());
}

/// Lets a sum add several terms between a load and a store of its total.
static void unrollShortBodies(ArrayRef<scf::ForOp> band) {
  constexpr int64_t kFactor = 4;
  constexpr size_t kMaxOps = 16;
  SmallVector<scf::ForOp> loops;
  band.back()->walk([&](scf::ForOp loop) {
    std::optional<APInt> trips = loop.getStaticTripCount();
    if (trips && trips->sge(4 * kFactor) && Jam::isShared(loop, band) &&
        loop.getOps<scf::ForOp>().empty() &&
        loop.getBody()->getOperations().size() <= kMaxOps)
      loops.push_back(loop);
  });
  for (scf::ForOp loop : loops)
    (void)loopUnrollByFactor(loop, kFactor);
}

void jamIndependentLoops(func::FuncOp function) {
  hoistConstants(function, function.front());
  function.walk<WalkOrder::PreOrder>([&](scf::ForOp loop) {
    if (!isIndependent(loop))
      return WalkResult::advance();
    SmallVector<scf::ForOp, 2> band = getBand(loop);
    if (llvm::none_of(*band.back().getBody(),
                      [&](Operation &op) { return Jam::isShared(&op, band); }))
      return WalkResult::advance();
    unrollShortBodies(band);
    hoistConstants(loop, function.front());
    Jam(band).emitTiles();
    loop.erase();
    return WalkResult::skip();
  });
}

} // namespace mlir::grid

//===- LaneLoops.cpp - The loops whose iterations lanes share -------------===//

#include "gridloom/Dialect/LaneLoops.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid {
namespace {

using Subscripts = SmallVector<AffineExpr, 4>;

/// Writes indices as affine expressions, with a dimension for each value that
/// is no sum or multiple of others.
class IndexAlgebra {
public:
  AffineExpr express(Value value);
  Subscripts express(AffineMap map, ValueRange operands);
  /// Whether `expr` names one of `values`.
  bool names(AffineExpr expr, const DenseSet<Value> &values) const;

private:
  AffineExpr expand(Value value);

  DenseMap<Value, AffineExpr> known;
  SmallVector<Value> dimensions;
};

/// A load or a store.
struct WordAccess {
  Operation *op;
  Value buffer;
  Subscripts subscripts;

  bool isAt(const WordAccess &other) const {
    return buffer == other.buffer && subscripts == other.subscripts;
  }
};

/// Decides whether one `for` loop is a lane loop.
class LoopTest {
public:
  LoopTest(LoopLikeOpInterface loop, IndexAlgebra &algebra);

  bool passes();

  /// What `passes` has found: conditions that differ by lane, and combiners.
  SmallVector<Operation *> masked;
  SmallVector<Operation *> combiners;

private:
  void read(Operation *op);
  bool addCarried(BlockArgument carried);
  bool addAccumulator(const WordAccess &load);
  bool isOwnWord(const WordAccess &load) const;
  bool areApart(AffineExpr loaded, AffineExpr stored) const;

  LoopLikeOpInterface loop;
  IndexAlgebra &algebra;
  AffineExpr variable;
  Subscripts lowerBounds;
  Subscripts upperBounds;
  /// The values that may differ from lane to lane.
  DenseSet<Value> divergent;
  /// Those, and all that change in the loops inside.
  DenseSet<Value> changing;
  SmallVector<WordAccess> loads;
  SmallVector<WordAccess> stores;
  bool isLockstep = true;
};

} // namespace

AffineExpr IndexAlgebra::expand(Value value) {
  if (!value.getType().isIndex())
    return {};
  if (std::optional<int64_t> number = getConstantIntValue(value))
    return getAffineConstantExpr(*number, value.getContext());
  Operation *op = value.getDefiningOp();
  if (auto apply = dyn_cast_if_present<affine::AffineApplyOp>(op))
    return express(apply.getMap(), apply.getOperands()).front();
  if (!isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
    return {};
  AffineExpr left = express(op->getOperand(0));
  AffineExpr right = express(op->getOperand(1));
  if (!isa<arith::MulIOp>(op))
    return isa<arith::AddIOp>(op) ? left + right : left - right;
  return isa<AffineConstantExpr>(left) || isa<AffineConstantExpr>(right)
             ? left * right
             : AffineExpr();
}

AffineExpr IndexAlgebra::express(Value value) {
  if (AffineExpr expr = known.lookup(value))
    return expr;
  AffineExpr expr = expand(value);
  if (!expr || !isQuasiAffine(expr)) {
    expr = getAffineDimExpr(dimensions.size(), value.getContext());
    dimensions.push_back(value);
  }
  return known[value] = expr;
}

Subscripts IndexAlgebra::express(AffineMap map, ValueRange operands) {
  auto inputs = llvm::map_to_vector(
      operands, [&](Value operand) { return express(operand); });
  return llvm::map_to_vector<4>(map.getResults(), [&](AffineExpr result) {
    return result.replaceDimsAndSymbols(
        inputs, ArrayRef(inputs).drop_front(map.getNumDims()));
  });
}

bool IndexAlgebra::names(AffineExpr expr, const DenseSet<Value> &values) const {
  bool isNamed = false;
  expr.walk([&](AffineExpr part) {
    if (auto dim = dyn_cast<AffineDimExpr>(part))
      isNamed |= values.contains(dimensions[dim.getPosition()]);
  });
  return isNamed;
}

static bool isFor(Operation *op) {
  return isa<affine::AffineForOp, scf::ForOp>(op);
}

static bool holdsLoop(Operation *op) {
  return op->walk([](LoopLikeOpInterface) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

LoopTest::LoopTest(LoopLikeOpInterface loop, IndexAlgebra &algebra)
    : loop(loop), algebra(algebra) {
  Region &body = loop->getRegion(0);
  variable = algebra.express(body.getArgument(0));
  if (auto affine = dyn_cast<affine::AffineForOp>(*loop)) {
    lowerBounds = algebra.express(affine.getLowerBoundMap(),
                                  affine.getLowerBoundOperands());
    upperBounds = algebra.express(affine.getUpperBoundMap(),
                                  affine.getUpperBoundOperands());
  } else if (auto general = cast<scf::ForOp>(*loop);
             !general.getUnsignedCmp()) {
    lowerBounds = {algebra.express(general.getLowerBound())};
    upperBounds = {algebra.express(general.getUpperBound())};
  }
  divergent.insert_range(body.getArguments());
  changing = divergent;
  body.walk<WalkOrder::PreOrder>([&](Operation *op) { read(op); });
}

void LoopTest::read(Operation *op) {
  auto addAccess = [&](auto &list, Value memref, Subscripts subscripts) {
    list.push_back({op, memref.getDefiningOp<LocalOp>().getBuffer(),
                    std::move(subscripts)});
  };
  TypeSwitch<Operation *>(op)
      .Case<affine::AffineLoadOp, affine::AffineStoreOp>([&](auto access) {
        addAccess(op->getNumResults() > 0 ? loads : stores, access.getMemRef(),
                  algebra.express(access.getMap(), access.getMapOperands()));
      })
      .Case<memref::LoadOp, memref::StoreOp>([&](auto access) {
        addAccess(op->getNumResults() > 0 ? loads : stores, access.getMemRef(),
                  llvm::map_to_vector<4>(access.getIndices(), [&](Value index) {
                    return algebra.express(index);
                  }));
      });

  auto uses = [&](const DenseSet<Value> &values) {
    OperandRange operands = op->getOperands();
    return llvm::any_of(
        operands.drop_back(isFor(op) ? op->getNumResults() : 0),
        [&](Value operand) { return values.contains(operand); });
  };
  if (isa<SendOp, scf::WhileOp>(op))
    isLockstep = false;
  if (op->getNumRegions() > 0 && uses(divergent)) {
    isLockstep &= !holdsLoop(op);
    masked.push_back(op);
  }
  if (isFor(op)) {
    changing.insert_range(op->getRegion(0).getArguments());
    divergent.insert_range(op->getRegion(0).getArguments().drop_front());
  }
  bool isOpaque =
      op->getNumRegions() > 0 || isa<affine::AffineLoadOp, memref::LoadOp>(op);
  for (DenseSet<Value> *values : {&divergent, &changing})
    if (isOpaque || uses(*values))
      values->insert_range(op->getResults());
}

/// The use of the result of the op that alone uses `partial`, if that op may be
/// reordered and its result has no other use.
static OpOperand *getCombinedUse(Value partial) {
  if (!partial.hasOneUse())
    return nullptr;
  Operation *op = *partial.user_begin();
  auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
  arith::FastMathFlagsAttr flags = fast ? fast.getFastMathFlagsAttr() : nullptr;
  bool reassociate = flags && bitEnumContainsAll(flags.getValue(),
                                                 arith::FastMathFlags::reassoc);
  return mayReorder(op, reassociate) && op->hasOneUse() ? &*op->use_begin()
                                                        : nullptr;
}

bool LoopTest::addCarried(BlockArgument carried) {
  OpOperand *use = getCombinedUse(carried);
  if (!use || use != loop.getTiedLoopYieldedValue(carried))
    return false;
  combiners.push_back(use->get().getDefiningOp());
  return true;
}

/// Accepts a word that all iterations update, and that nothing else touches.
bool LoopTest::addAccumulator(const WordAccess &load) {
  OpOperand *use = getCombinedUse(load.op->getResult(0));
  if (!use || use->getOwner()->getBlock() != load.op->getBlock() ||
      llvm::any_of(load.subscripts, [&](AffineExpr subscript) {
        return algebra.names(subscript, divergent);
      }))
    return false;
  // The caller has found a store to the buffer, so that is the update.
  for (const WordAccess &other : llvm::concat<const WordAccess>(loads, stores))
    if (other.buffer == load.buffer && other.op != load.op &&
        (other.op != use->getOwner() || !other.isAt(load)))
      return false;
  combiners.push_back(use->get().getDefiningOp());
  return true;
}

/// Whether the same iteration has surely stored the word before it loads it.
bool LoopTest::isOwnWord(const WordAccess &load) const {
  return llvm::any_of(stores, [&](const WordAccess &store) {
    Operation *later = store.op->getBlock()->findAncestorOpInBlock(*load.op);
    return store.isAt(load) && later && store.op->isBeforeInBlock(later);
  });
}

static std::optional<int64_t> getNumber(AffineExpr expr) {
  AffineTerms terms(expr);
  if (llvm::any_of(terms.factors, [](auto term) { return term.second != 0; }))
    return std::nullopt;
  return terms.constant;
}

/// Whether two subscripts differ for any two different iterations.
bool LoopTest::areApart(AffineExpr loaded, AffineExpr stored) const {
  auto getSlope = [&](AffineExpr subscript) -> std::optional<int64_t> {
    AffineTerms terms(subscript);
    for (auto [atom, factor] : terms.factors)
      if (atom != variable && factor != 0 && algebra.names(atom, changing))
        return std::nullopt;
    return terms.getFactor(variable);
  };
  std::optional<int64_t> loadSlope = getSlope(loaded);
  std::optional<int64_t> storeSlope = getSlope(stored);
  if (!loadSlope || !storeSlope)
    return false;
  AffineExpr gap = loaded - stored;
  if (std::optional<int64_t> number = getNumber(gap))
    return (*number == 0) == (*storeSlope != 0);
  // A fixed word, such as a pivot, may lie outside the range that is stored.
  auto getGapAt = [&](AffineExpr bound) {
    return getNumber(gap.replace(variable, bound));
  };
  auto isBelow = [&](AffineExpr first) {
    return getGapAt(first).value_or(0) < 0;
  };
  auto isAbove = [&](AffineExpr end) {
    return getGapAt(end).value_or(-1) >= 0;
  };
  return *loadSlope == 0 && *storeSlope == 1 &&
         (llvm::any_of(lowerBounds, isBelow) ||
          llvm::any_of(upperBounds, isAbove));
}

bool LoopTest::passes() {
  auto isIndependent = [&](const WordAccess &load) {
    auto isApart = [&](const WordAccess &store) {
      return store.buffer != load.buffer ||
             llvm::any_of(llvm::zip_equal(load.subscripts, store.subscripts),
                          [&](auto pair) {
                            auto [loaded, stored] = pair;
                            return areApart(loaded, stored);
                          });
    };
    return llvm::all_of(stores, isApart) || isOwnWord(load) ||
           addAccumulator(load);
  };
  return isLockstep && llvm::all_of(loads, isIndependent) &&
         llvm::all_of(loop.getRegionIterArgs(), [&](BlockArgument carried) {
           return addCarried(carried);
         });
}

void allowReordering(Operation *op) {
  TypeSwitch<Operation *>(op).Case<arith::AddFOp, arith::MulFOp>(
      [](auto real) { real.setFastmath(arith::FastMathFlags::reassoc); });
}

LaneLoops::LaneLoops(func::FuncOp function) {
  if (getMachine(function).getDescription().lanes == 1)
    return;
  IndexAlgebra algebra;
  function.walk([&](LoopLikeOpInterface loop) {
    if (!isFor(loop) || !loop->getParentOfType<RoundOp>())
      return;
    LoopTest test(loop, algebra);
    if (!test.passes())
      return;
    loops.insert(loop);
    masked.insert_range(test.masked);
    for (Operation *combiner : test.combiners)
      reductions.insert({combiner, loop});
  });
}

SmallVector<Operation *> LaneLoops::getLoopsAround(Operation *op) const {
  SmallVector<Operation *> around;
  while ((op = op->getParentOp()))
    if (contains(op))
      around.insert(around.begin(), op);
  return around;
}

} // namespace mlir::grid

//===- Predicate.cpp - If-conversion of conditions on data ----------------===//

#include "Plain.h"
#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Dialect/GridOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::grid;
using namespace mlir::grid::frontend;

namespace {
/// Code is active where `condition` equals `truth`, or everywhere if it is
/// null.
struct Predicate {
  Value condition;
  bool truth = true;

  /// Unlike `arith.select`, this only moves a value, which costs nothing and is
  /// allowed for a word that was never written.
  Value choose(Operation *before, Value ifActive, Value otherwise) const {
    OpBuilder builder(before);
    auto yield = [](Value value) {
      return [value](OpBuilder &inner, Location loc) {
        scf::YieldOp::create(inner, loc, value);
      };
    };
    return scf::IfOp::create(builder, before->getLoc(), condition,
                             yield(truth ? ifActive : otherwise),
                             yield(truth ? otherwise : ifActive))
        .getResult(0);
  }

  /// `value` where the code is active, and elsewhere 1 or 0.
  Value mask(Operation *before, Value value, bool one) const {
    if (!condition)
      return value;
    OpBuilder builder(before);
    Type type = value.getType();
    return choose(before, value,
                  arith::ConstantOp::create(builder, before->getLoc(),
                                            one ? builder.getOneAttr(type)
                                                : builder.getZeroAttr(type)));
  }
};
} // namespace

/// Whether `value` may be a word that nothing has written.
static bool mayBeUnwritten(Value value, func::FuncOp function) {
  if (auto argument = dyn_cast<BlockArgument>(value))
    return argument.getOwner() != &function.front() &&
           !affine::isAffineForInductionVar(value);
  Operation *op = value.getDefiningOp();
  Value array = getAccessedArray(op);
  if (!array)
    return isUndefined(value) || op->getNumRegions() > 0;
  if (auto argument = dyn_cast<BlockArgument>(array))
    return !!function.getArgAttr(argument.getArgNumber(),
                                 GridDialect::kResultAttr);
  return isa<memref::AllocOp>(array.getDefiningOp());
}

/// Makes `op` harmless where `predicate` is inactive. Its subscripts, if any,
/// are known to be in bounds even there.
static void guard(Operation *op, Predicate predicate, func::FuncOp function) {
  if (auto store = dyn_cast<affine::AffineStoreOp>(op)) {
    OpBuilder builder(op);
    Value old =
        affine::AffineLoadOp::create(builder, op->getLoc(), store.getMemref(),
                                     store.getMap(), store.getIndices());
    store.getValueMutable().set(predicate.choose(op, store.getValue(), old));
    return;
  }
  if (isa<affine::AffineDialect>(op->getDialect()) || isa<scf::YieldOp>(op))
    return;
  // An assertion gets true, and a division gets 1.
  for (OpOperand &operand : op->getOpOperands())
    if (!isSafeToSpeculate(op) || mayBeUnwritten(operand.get(), function))
      operand.set(predicate.mask(op, operand.get(), /*one=*/true));
}

static void predicateBlock(Block &block, Predicate predicate,
                           func::FuncOp function);

static void flatten(scf::IfOp op, Predicate outer, func::FuncOp function) {
  std::array<Predicate, 2> sides = {
      Predicate{outer.mask(op, op.getCondition(), /*one=*/false), true},
      Predicate{outer.mask(op, op.getCondition(), /*one=*/true), false}};
  std::array<SmallVector<Value>, 2> results;
  for (auto [region, side, yielded] :
       llvm::zip_equal(op->getRegions(), sides, results)) {
    Block &block = region.front();
    predicateBlock(block, side, function);
    yielded = block.getTerminator()->getOperands();
    block.getTerminator()->erase();
    op->getBlock()->getOperations().splice(op->getIterator(),
                                           block.getOperations());
  }
  for (auto [result, onTrue, onFalse] :
       llvm::zip_equal(op.getResults(), results[0], results[1]))
    result.replaceAllUsesWith(sides[0].choose(op, onTrue, onFalse));
  op.erase();
}

static void predicateBlock(Block &block, Predicate predicate,
                           func::FuncOp function) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (auto condition = dyn_cast<scf::IfOp>(op)) {
      flatten(condition, predicate, function);
    } else if (isa<affine::AffineForOp, affine::AffineIfOp>(op)) {
      for (Region &region : op.getRegions())
        predicateBlock(region.front(), predicate, function);
    } else if (predicate.condition) {
      guard(&op, predicate, function);
    }
  }
}

void frontend::predicateConditions(func::FuncOp function) {
  predicateBlock(function.front(), {}, function);
}

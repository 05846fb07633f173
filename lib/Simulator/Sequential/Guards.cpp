//===- Guards.cpp - Errors in place of signals ----------------------------===//

#include "Guards.h"

#include "../Arithmetic/Arithmetic.h"
#include "gridloom/Analysis/Ranges.h"
#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Dialect/Word.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid {

namespace {
class Guards {
public:
  explicit Guards(ModuleOp module);
  void visit(Operation *op);

  std::vector<FaultSite> faultSites;

private:
  Value getInteger(Type type, const APInt &value);
  Value compare(arith::CmpIPredicate predicate, Value lhs, Value rhs);
  void failIf(Value condition, const Twine &message);
  void guardDivision(Operation *op);
  void guardSubscripts(Value array, ValueRange subscripts);
  void replaceAlloca(memref::AllocaOp op);

  /// A guard keeps its loop from vectorising, so checks that these ranges prove
  /// are left out.
  Ranges ranges;
  ImplicitLocOpBuilder builder;
  func::FuncOp fault;
};
} // namespace

Guards::Guards(ModuleOp module)
    : ranges(module), builder(ImplicitLocOpBuilder::atBlockEnd(
                          module.getLoc(), module.getBody())) {
  fault =
      func::FuncOp::create(builder, kFaultFunction,
                           builder.getFunctionType(builder.getI64Type(), {}));
  fault.setPrivate();
}

Value Guards::getInteger(Type type, const APInt &value) {
  return arith::ConstantOp::create(builder,
                                   builder.getIntegerAttr(type, value));
}

Value Guards::compare(arith::CmpIPredicate predicate, Value lhs, Value rhs) {
  return arith::CmpIOp::create(builder, predicate, lhs, rhs);
}

void Guards::failIf(Value condition, const Twine &message) {
  auto guard = scf::IfOp::create(builder, condition, /*withElseRegion=*/false);
  OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToStart(guard.thenBlock());
  func::CallOp::create(
      builder, fault,
      getInteger(builder.getI64Type(), APInt(64, faultSites.size())));
  faultSites.push_back({builder.getLoc(), message.str()});
}

void Guards::guardDivision(Operation *op) {
  Type type = op->getOperand(0).getType();
  if (!type.isIntOrIndex() ||
      ranges.get(op->getOperand(1)).smin().isStrictlyPositive())
    return;
  unsigned width = getWordWidth(type);
  auto equals = [&](unsigned operand, const APInt &value) {
    return compare(arith::CmpIPredicate::eq, op->getOperand(operand),
                   getInteger(type, value));
  };
  failIf(equals(1, APInt::getZero(width)), kDivisionByZero);
  if (getDivision(op) == Division::Signed) {
    Value isLeast = equals(0, APInt::getSignedMinValue(width));
    Value isMinusOne = equals(1, APInt::getAllOnes(width));
    failIf(arith::AndIOp::create(builder, isLeast, isMinusOne),
           kDivisionOverflow);
  }
}

void Guards::guardSubscripts(Value array, ValueRange subscripts) {
  Value outside;
  for (auto [k, subscript] : llvm::enumerate(subscripts)) {
    Value extent = builder.createOrFold<memref::DimOp>(array, k);
    if (ranges.isWithin(subscript, getConstantIntValue(extent).value_or(0)))
      continue;
    Value past = compare(arith::CmpIPredicate::uge, subscript, extent);
    outside = outside ? arith::OrIOp::create(builder, outside, past) : past;
  }
  if (outside)
    failIf(outside, "reaches outside an array");
}

/// An alloca in a loop takes more stack with each iteration, and a large one
/// may take too much at once.
void Guards::replaceAlloca(memref::AllocaOp op) {
  MemRefType type = op.getType();
  Block *block = op->getBlock();
  bool mayEscape = !op->getParentRegion()->hasOneBlock() ||
                   llvm::any_of(block->getTerminator()->getOperandTypes(),
                                llvm::IsaPred<BaseMemRefType>);
  // A scalar variable stays on the stack, from where LLVM promotes it.
  if (!mayEscape && type.hasStaticShape() && type.getNumElements() == 1 &&
      op->getNumOperands() == 0 && isWordType(type.getElementType())) {
    Value zero = arith::ConstantOp::create(
        builder, builder.getZeroAttr(type.getElementType()));
    Value origin = arith::ConstantIndexOp::create(builder, 0);
    memref::StoreOp::create(builder, zero, op,
                            SmallVector<Value>(type.getRank(), origin));
    Block &entry = op->getParentOfType<func::FuncOp>().front();
    op->moveBefore(&entry, entry.begin());
    return;
  }
  Value heap = memref::AllocOp::create(builder, type, op.getDynamicSizes(),
                                       op.getSymbolOperands());
  op.replaceAllUsesWith(heap);
  op.erase();
  if (!mayEscape) {
    builder.setInsertionPoint(block->getTerminator());
    memref::DeallocOp::create(builder, heap);
  }
}

void Guards::visit(Operation *op) {
  builder.setLoc(op->getLoc());
  builder.setInsertionPoint(op);
  if (getDivision(op) != Division::None)
    return guardDivision(op);
  llvm::TypeSwitch<Operation *>(op)
      .Case<memref::LoadOp, memref::StoreOp>([&](auto access) {
        guardSubscripts(access.getMemref(), access.getIndices());
      })
      .Case([&](memref::AllocaOp alloca) { replaceAlloca(alloca); })
      .Case([&](cf::AssertOp assertion) {
        Value no = getInteger(builder.getI1Type(), APInt::getZero(1));
        failIf(compare(arith::CmpIPredicate::eq, assertion.getArg(), no),
               "fails an assertion: " + assertion.getMsg());
        op->erase();
      })
      .Case([&](LLVM::UndefOp undef) {
        op->replaceAllUsesWith(LLVM::ZeroOp::create(builder, undef.getType()));
        op->erase();
      });
}

std::vector<FaultSite> addGuards(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.getBody()->walk([&](Operation *op) { ops.push_back(op); });
  Guards guards(module);
  for (Operation *op : ops)
    guards.visit(op);
  return std::move(guards.faultSites);
}

} // namespace mlir::grid

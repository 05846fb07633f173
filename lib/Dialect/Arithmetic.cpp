//===- Arithmetic.cpp - Questions about arith and math ops ----------------===//

#include "gridloom/Dialect/Arithmetic.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid {

void markStrassen(Operation *op) {
  op->getParentOfType<func::FuncOp>()->setAttr(kStrassenAttr,
                                               UnitAttr::get(op->getContext()));
}

bool isScalarOp(Operation *op) {
  return isa_and_present<arith::ArithDialect, math::MathDialect>(
      op->getDialect());
}

bool involvesFloats(Operation *op) {
  auto isFloat = [](Type type) {
    return isa<FloatType>(getElementTypeOrSelf(type));
  };
  return llvm::any_of(op->getOperandTypes(), isFloat) ||
         llvm::any_of(op->getResultTypes(), isFloat);
}

Division getDivision(Operation *op) {
  if (isa<arith::DivSIOp, arith::RemSIOp, arith::CeilDivSIOp,
          arith::FloorDivSIOp>(op))
    return Division::Signed;
  if (isa<arith::DivUIOp, arith::RemUIOp, arith::CeilDivUIOp>(op))
    return Division::Unsigned;
  return Division::None;
}

static bool mayTrap(Operation *op) {
  Division division = getDivision(op);
  if (division == Division::None)
    return false;
  APInt divisor;
  return !matchPattern(op->getOperand(1), m_ConstantInt(&divisor)) ||
         divisor.isZero() ||
         (division == Division::Signed && divisor.isAllOnes());
}

bool isSafeToSpeculate(Operation *op) {
  auto visit = [](Operation *nested) {
    return mayTrap(nested) ? WalkResult::interrupt() : WalkResult::advance();
  };
  return isPure(op) && !op->walk(visit).wasInterrupted();
}

void dropArithmeticFlags(Operation *op) {
  MLIRContext *context = op->getContext();
  if (isa<arith::ExtFOp, arith::TruncFOp>(op))
    op->removeAttr(arith::ExtFOp::getFastMathAttrName());
  else if (auto fast = dyn_cast<arith::ArithFastMathInterface>(op))
    op->setAttr(
        fast.getFastMathAttrName(),
        arith::FastMathFlagsAttr::get(context, arith::FastMathFlags::none));
  if (auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
    op->setAttr(flags.getIntegerOverflowAttrName(),
                arith::IntegerOverflowFlagsAttr::get(
                    context, arith::IntegerOverflowFlags::none));
  llvm::TypeSwitch<Operation *>(op)
      .Case<arith::DivSIOp, arith::DivUIOp, arith::ShRSIOp, arith::ShRUIOp>(
          [](auto known) { known.setIsExact(false); });
}

} // namespace mlir::grid

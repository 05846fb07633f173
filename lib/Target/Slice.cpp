//===- Slice.cpp - The code that some ops need ----------------------------===//

#include "Slice.h"

#include "gridloom/Dialect/GridOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

namespace mlir::grid::target {

static bool isFor(Operation *op) {
  return isa<affine::AffineForOp, scf::ForOp>(op);
}

void Slice::add(Operation *op) {
  addControl(op);
  finish();
}

void Slice::add(Value value) {
  pending.push_back(value);
  finish();
}

void Slice::finish() {
  while (!pending.empty())
    if (Value value = pending.pop_back_val();
        !matchPattern(value, m_Constant()) && values.insert(value).second)
      addSources(value);
}

/// What a `for` carries and an `if` yields is added only where it is used.
void Slice::addControl(Operation *op) {
  for (; op != scope && ops.insert(op).second; op = op->getParentOp()) {
    llvm::append_range(pending, llvm::reverse(op->getOperands().drop_back(
                                    isFor(op) ? op->getNumResults() : 0)));
    if (auto loop = dyn_cast<scf::WhileOp>(op)) {
      llvm::append_range(pending, loop.getConditionOp()->getOperands());
      llvm::append_range(pending, loop.getYieldOp()->getOperands());
    }
  }
}

void Slice::addSources(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  Operation *op =
      argument ? argument.getOwner()->getParentOp() : value.getDefiningOp();
  if (!scope->isProperAncestor(op)) {
    inputs.insert(value);
    return;
  }
  if (auto local = dyn_cast<LocalOp>(op)) {
    accessed.insert(local.getBuffer());
    return;
  }
  addControl(op);
  auto addYielded = [&](unsigned number) {
    for (Region &region : op->getRegions())
      pending.push_back(region.front().getTerminator()->getOperand(number));
  };
  if (isa<affine::AffineIfOp, scf::IfOp>(op))
    return addYielded(cast<OpResult>(value).getResultNumber());
  if (!isFor(op))
    return;
  if (!argument) {
    pending.push_back(op->getRegion(0).getArgument(
        cast<OpResult>(value).getResultNumber() + 1));
  } else if (unsigned number = argument.getArgNumber(); number > 0) {
    pending.push_back(cast<LoopLikeOpInterface>(op).getInits()[number - 1]);
    addYielded(number - 1);
  }
}

} // namespace mlir::grid::target

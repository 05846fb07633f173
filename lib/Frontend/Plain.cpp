//===- Plain.cpp - Queries on plain code, and dead code removal -----------===//

#include "Plain.h"
#include "Source.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid::frontend {

bool isStore(Operation *op) {
  return isa<affine::AffineStoreOp, memref::StoreOp>(op);
}

Value getAccessedArray(Operation *op) {
  if (isa<affine::AffineLoadOp, memref::LoadOp>(op))
    return op->getOperand(0);
  return isStore(op) ? op->getOperand(1) : Value();
}

bool isSameWord(affine::AffineLoadOp load, affine::AffineStoreOp store) {
  return load.getMemref() == store.getMemref() &&
         load.getMap() == store.getMap() &&
         llvm::equal(load.getIndices(), store.getIndices());
}

bool isUndefined(Value value) {
  return isa_and_present<LLVM::UndefOp>(value.getDefiningOp());
}

Value createCell(Operation *user, Location loc, Type type) {
  auto builder =
      OpBuilder::atBlockBegin(&user->getParentOfType<func::FuncOp>().front());
  return memref::AllocOp::create(builder, loc, MemRefType::get({}, type));
}

/// Whether the stores to `array` matter even if nothing loads it. Benchmarks
/// often leave their outputs in arrays of their own.
static bool isObserved(Value array) {
  auto allocation = array.getDefiningOp<memref::AllocOp>();
  return !allocation || (allocation->hasAttr(kDeclaredAttr) &&
                         allocation.getType().getRank() > 0);
}

/// Whether `op` stores the value that the word already holds, or an undefined
/// one.
static bool isRedundantStore(Operation *op) {
  auto store = dyn_cast<affine::AffineStoreOp>(op);
  if (!store)
    return false;
  if (isUndefined(store.getValue()))
    return isa_and_present<memref::AllocOp>(store.getMemref().getDefiningOp());
  auto load = store.getValue().getDefiningOp<affine::AffineLoadOp>();
  return load && load->getNextNode() == op && isSameWord(load, store);
}

void removeDeadCode(func::FuncOp function) {
  SetVector<Operation *> live;
  live.insert(function);
  function.walk([&](Operation *op) {
    if (isRedundantStore(op))
      op->erase();
    else if (isa<cf::AssertOp>(op) || isPrimitive(op) ||
             (isStore(op) && isObserved(getAccessedArray(op))))
      live.insert(op);
  });
  for (size_t next = 0; next < live.size(); ++next) {
    Operation *op = live[next];
    if (op != function)
      live.insert(op->getParentOp());
    for (Value operand : op->getOperands())
      if (Operation *definition = operand.getDefiningOp())
        live.insert(definition);
    for (Region &region : op->getRegions())
      if (!region.empty() && region.front().mightHaveTerminator())
        live.insert(region.front().getTerminator());
    if (isa<memref::AllocOp>(op))
      live.insert_range(llvm::make_filter_range(op->getUsers(), isStore));
  }

  SmallVector<Operation *> dead;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (live.contains(op))
      return WalkResult::advance();
    dead.push_back(op);
    return WalkResult::skip();
  });
  for (Operation *op : llvm::reverse(dead))
    op->erase();
}

} // namespace mlir::grid::frontend

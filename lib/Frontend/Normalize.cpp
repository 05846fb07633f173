//===- Normalize.cpp - From source to nests of statements -----------------===//

#include "gridloom/Frontend/Normalize.h"
#include "Limits.h"
#include "Plain.h"
#include "Source.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Frontend/SeededData.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Verifier.h"

namespace mlir::grid {

using namespace frontend;

/// Replaces with constants the scalars that carry a `grid.value`.
static LogicalResult applyRecordedValues(func::FuncOp function) {
  ArgumentFacts facts;
  for (unsigned index : llvm::seq(function.getNumArguments()))
    if (auto value = function.getArgAttrOfType<IntegerAttr>(
            index, GridDialect::kValueAttr))
      facts[index] = value.getValue().sextOrTrunc(64).getSExtValue();
  return specialize(function, facts);
}

template <typename... Ops>
static void markDeclared(func::FuncOp function) {
  function.walk([](Operation *op) {
    if (isa<Ops...>(op))
      op->setAttr(kDeclaredAttr, UnitAttr::get(op->getContext()));
  });
}

/// Puts `op` in a statement and a nest, if it is opaque. Its results leave the
/// statement through rank-0 arrays.
static void isolateIfOpaque(Operation *op) {
  Operation *first = nullptr;
  Attribute reason;
  op->walk<WalkOrder::PreOrder>([&](Operation *nested) {
    Attribute found = nested->removeAttr(kObstacleAttr);
    if (found && !first) {
      first = nested;
      reason = found;
    }
  });
  if (!first)
    return;

  OpBuilder outside(op);
  auto nest = NestOp::create(outside, op->getLoc());
  nest.setNoteAttr(cast<StringAttr>(reason));
  auto inside = OpBuilder::atBlockEnd(nest.getBody());
  Block *body =
      StmtOp::create(inside, first->getLoc(), "", ValueRange()).getBody();
  op->moveBefore(body, body->end());
  inside.setInsertionPointToEnd(body);
  outside.setInsertionPointAfter(nest);
  for (Value result : op->getResults()) {
    Location loc = op->getLoc();
    Value cell = createCell(op, loc, result.getType());
    result.replaceAllUsesWith(
        affine::AffineLoadOp::create(outside, loc, cell, ValueRange()));
    affine::AffineStoreOp::create(inside, loc, result, cell, ValueRange());
  }
}

static void removeEmptyElse(Operation *op) {
  if (isa<affine::AffineIfOp, scf::IfOp>(op) && op->getNumResults() == 0 &&
      llvm::hasSingleElement(op->getRegion(1).front()))
    op->getRegion(1).front().erase();
}

/// Gives each loop, and each run of statements between loops, a nest.
static void groupIntoNests(func::FuncOp function) {
  NestOp run;
  for (Operation &op : llvm::make_early_inc_range(function.front())) {
    if (isa<NestOp>(op) || isPrimitive(&op))
      run = {};
    if (!isa<StmtOp, affine::AffineForOp, affine::AffineIfOp>(op))
      continue;
    OpBuilder builder(&op);
    NestOp nest =
        run && isa<StmtOp>(op) ? run : NestOp::create(builder, op.getLoc());
    op.moveBefore(nest.getBody(), nest.getBody()->end());
    run = isa<StmtOp>(op) ? nest : NestOp();
  }
}

/// Moves the arrays' definitions before the first nest or primitive, in order
/// of first use.
static void arrangeArrays(func::FuncOp function) {
  auto work = llvm::make_filter_range(function.getOps(), [](Operation &op) {
    return isa<NestOp>(op) || isPrimitive(&op);
  });
  SetVector<Operation *> arrays;
  for (Operation &top : work)
    top.walk([&](Operation *op) {
      for (Value array : op->getOperands())
        if (isa<MemRefType>(array.getType()) && array.getDefiningOp())
          arrays.insert(array.getDefiningOp());
    });
  Operation *first = arrays.empty() ? nullptr : &*work.begin();
  for (Operation *array : arrays) {
    array->moveBefore(first);
    array->removeAttr(kDeclaredAttr);
  }
}

static LogicalResult labelStatements(func::FuncOp function) {
  unsigned count = 0;
  WalkResult result = function.walk([&](StmtOp statement) -> WalkResult {
    if (count == kMaxStatements)
      return emitError(statement.getLoc(), "expected at most ")
             << kMaxStatements
             << " statements, but found more; use loops in place of repeated "
                "code";
    statement.setLabel("S" + std::to_string(count++));
    return success();
  });
  return failure(result.wasInterrupted());
}

LogicalResult formNests(func::FuncOp function) {
  function.getContext()->loadDialect<GridDialect, cf::ControlFlowDialect>();
  if (failed(applyRecordedValues(function)) || failed(inlineCalls(function)) ||
      failed(lowerTosa(function)) || failed(checkTypes(function)))
    return failure();
  markDeclared<memref::AllocOp, memref::AllocaOp>(function);
  replaceSynonyms(function);
  if (failed(bufferize(function)) || failed(raise(function)))
    return failure();

  nameLoops(function);
  // A dead obstacle must not make its nest opaque.
  removeDeadCode(function);
  for (Operation &op : llvm::make_early_inc_range(function.front()))
    isolateIfOpaque(&op);
  predicateConditions(function);
  storeCarriedValues(function);
  removeDeadCode(function);
  formStatements(function);
  function.walk(removeEmptyElse);
  groupIntoNests(function);
  arrangeArrays(function);
  nameArrays(function);
  chooseDistributions(function);
  if (failed(labelStatements(function)))
    return failure();
  return verify(function);
}

} // namespace mlir::grid

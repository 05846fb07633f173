//===- Fission.cpp - One nest as two --------------------------------------===//

#include "Fission.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::grid {

SmallVector<StmtOp> findDependents(const Model &model, Reference write) {
  BitVector dependents(model.statements.size());
  for (bool grew = true; grew;) {
    grew = false;
    for (const Dependence &dependence :
         llvm::concat<const Dependence>(model.flows, model.overwrites)) {
      unsigned sink = dependence.sink.statement;
      bool isLate = write.access
                        ? dependence.source.access == write.access
                        : dependence.source.statement == write.statement;
      bool waits = dependents.test(dependence.source.statement) ||
                   (isLate && sink != write.statement);
      if (waits && !dependents.test(sink)) {
        dependents.set(sink);
        grew = true;
      }
    }
  }
  return llvm::map_to_vector(dependents.set_bits(), [&](unsigned dependent) {
    return model.statements[dependent].op;
  });
}

static void eraseIdleLoops(NestOp nest) {
  nest.walk([](Operation *op) {
    if (isa<affine::AffineForOp, affine::AffineIfOp>(op) &&
        op->getNumResults() == 0 && !op->getParentOfType<StmtOp>() &&
        !op->walk([](StmtOp) {
             return WalkResult::interrupt();
           }).wasInterrupted())
      op->erase();
  });
}

void moveToNextNest(NestOp nest, ArrayRef<StmtOp> statements) {
  SmallVector<StmtOp> moved = llvm::filter_to_vector(
      statements, [&](StmtOp each) { return nest->isAncestor(each); });
  if (moved.empty())
    return;
  // Statements and arrays are moved, not copied, since a model may name them.
  SmallVector<memref::AllocOp> arrays;
  nest.walk([&](memref::AllocOp array) { arrays.push_back(array); });
  for (memref::AllocOp array : arrays)
    array->moveBefore(nest);

  OpBuilder builder(nest.getContext());
  builder.setInsertionPointAfter(nest);
  IRMapping copies;
  auto next = cast<NestOp>(builder.clone(*nest, copies));
  SmallVector<StmtOp> placeholders;
  next.walk([&](StmtOp copy) { placeholders.push_back(copy); });
  for (StmtOp statement : moved) {
    statement->moveBefore(copies.lookup(statement.getOperation()));
    statement.walk([&](Operation *op) {
      for (OpOperand &operand : op->getOpOperands())
        if (!statement.getRegion().isAncestor(operand.get().getParentRegion()))
          operand.set(copies.lookupOrDefault(operand.get()));
    });
  }
  for (StmtOp copy : placeholders)
    copy.erase();

  for (NestOp half : {nest, next}) {
    eraseIdleLoops(half);
    for (memref::AllocOp array : arrays)
      if (llvm::all_of(array->getUsers(),
                       [&](Operation *user) { return half->isAncestor(user); }))
        array->moveBefore(half.getBody(), half.getBody()->begin());
  }
}

} // namespace mlir::grid

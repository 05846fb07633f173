//===- Nests.cpp - Edits that several stages make to nests ----------------===//

#include "Nests.h"

#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Isolate.h"
#include "gridloom/Lowering/Stages.h"
#include "gridloom/Polyhedral/SetContext.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Iterators.h"

namespace mlir::grid {

LogicalResult reportTooIntricate(Location location) {
  return emitLimitError(location,
                        "this nest and its mapping are too intricate to "
                        "analyse; simplify the mapping, or remove it to "
                        "have one chosen");
}

LogicalResult runUntilSpent(NestOp nest,
                            function_ref<LogicalResult(NestOp)> stage) {
  ThreadDiagnosticHandler quiet(nest.getContext(), [](Diagnostic &) {
    return success(WorkBudget::isSpent());
  });
  return stage(nest);
}

LogicalResult runOrShareTasks(MLIRContext *context, size_t count,
                              function_ref<LogicalResult(size_t)> task) {
  if (!SetContext::isInScope())
    return runTasks(context, count, task);
  return success(llvm::all_of(llvm::seq(count),
                              [&](size_t k) { return succeeded(task(k)); }));
}

static LogicalResult runStage(NestOp nest,
                              function_ref<LogicalResult(NestOp)> stage) {
  Location location = nest.getLoc();
  return reportSetErrors(location, [&] {
    WorkBudget budget(getWorkLimit(nest));
    LogicalResult result = runUntilSpent(nest, stage);
    return WorkBudget::isSpent() ? reportTooIntricate(location) : result;
  });
}

LogicalResult forEachNest(func::FuncOp function,
                          function_ref<LogicalResult(NestOp)> stage) {
  auto nests = llvm::to_vector(function.getOps<NestOp>());
  if (SetContext::isInScope())
    return success(llvm::all_of(
        nests, [&](NestOp nest) { return succeeded(runStage(nest, stage)); }));
  SmallVector<SmallVector<unsigned>> groups = groupEqualNests(nests);
  SmallVector<IsolatedNest, 0> isolated =
      llvm::map_to_vector<0>(nests, IsolatedNest::take);
  LogicalResult result =
      runTasks(function.getContext(), groups.size(), [&](size_t group) {
        // The later members gain nothing unless all of the first one's work
        // fits.
        constexpr size_t kGroupMemoBytes = size_t{128} << 20;
        SetContext sets(kGroupMemoBytes);
        SetContext::Scope scope(sets);
        return success(llvm::all_of(groups[group], [&](unsigned member) {
          return succeeded(runStage(nests[member], stage));
        }));
      });
  for (IsolatedNest &each : isolated)
    std::move(each).putBack();
  return result;
}

LogicalResult rebuildNest(NestOp nest,
                          function_ref<LogicalResult(const Cursor &)> emit) {
  Block *body = nest.getBody();
  // Statements may use constants and arrays from within the old loops.
  SmallVector<Operation *> kept = getDefinitions(nest);
  for (Operation *op : kept)
    op->moveBefore(body, body->end());
  SmallVector<Operation *> old =
      llvm::to_vector(llvm::make_pointer_range(*body));
  old.pop_back_n(kept.size());

  auto builder = OpBuilder::atBlockEnd(body);
  LogicalResult result = emit(
      {&builder, nest.getLoc(), {}, IntSet::universe(nest.getContext(), 0)});
  for (Operation *op : llvm::reverse(old))
    op->erase();
  eraseDeadIndices(nest);
  return result;
}

bool isDeadIndex(Operation *op) {
  return op->use_empty() && isa<affine::AffineApplyOp, affine::AffineMinOp,
                                affine::AffineMaxOp, arith::ConstantOp>(op);
}

void eraseDeadIndices(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isDeadIndex(op))
      op->erase();
  });
}

} // namespace mlir::grid

//===- SplitNest.cpp - A nest for each task -------------------------------===//

#include "gridloom/Dialect/Program.h"
#include "gridloom/Fusion/Split.h"

#include "mlir/IR/IRMapping.h"

namespace mlir::grid::fusion {

namespace {
/// Copies statements to a new nest, with the loops and conditions around them.
class Extractor {
public:
  explicit Extractor(NestOp old) : old(old) {
    OpBuilder builder(old);
    values.map(old.getBody(),
               &builder.cloneWithoutRegions(old).getRegion().emplaceBlock());
  }

  /// In the order of the nest.
  void copy(Operation *op);

private:
  NestOp old;
  IRMapping values;
};
} // namespace

void Extractor::copy(Operation *op) {
  if (op == old || values.contains(op))
    return;
  copy(op->getParentOp());
  for (Value operand : op->getOperands())
    if (Operation *source = operand.getDefiningOp();
        source && old->isAncestor(source))
      copy(source);
  Block *block = values.lookup(op->getBlock());
  auto builder = block->mightHaveTerminator()
                     ? OpBuilder::atBlockTerminator(block)
                     : OpBuilder::atBlockEnd(block);
  if (isa<StmtOp>(op)) {
    builder.clone(*op, values);
    return;
  }
  Operation *shell = builder.cloneWithoutRegions(*op, values);
  for (auto [from, to] : llvm::zip_equal(op->getRegions(), shell->getRegions()))
    for (Block &body : from) {
      values.map(&body, builder.createBlock(&to));
      for (BlockArgument argument : body.getArguments())
        values.map(argument, to.front().addArgument(argument.getType(),
                                                    argument.getLoc()));
      builder.clone(*body.getTerminator(), values);
    }
}

void splitNest(NestOp nest, ArrayRef<tiling::Task> tasks) {
  hoistDefinitions(nest);
  for (const tiling::Task &task : tasks) {
    SmallVector<tiling::Kernel *> kernels = tiling::getKernels(task);
    llvm::sort(kernels, [](const tiling::Kernel *a, const tiling::Kernel *b) {
      return a->path < b->path;
    });
    Extractor part(nest);
    for (const tiling::Kernel *kernel : kernels)
      part.copy(kernel->op);
  }
  nest.erase();
}

} // namespace mlir::grid::fusion

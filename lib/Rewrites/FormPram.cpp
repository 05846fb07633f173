//===- FormPram.cpp - A nest that is not affine, as parallel loops --------===//

#include "gridloom/Algorithms/Algorithms.h"
#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Rewrites/Rewrites.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::grid {

/// Leaves `scf` and `memref` ops, in which equal subscripts are one value.
static void lowerAffine(PramOp pram) {
  RewritePatternSet patterns(pram.getContext());
  populateAffineToStdConversionPatterns(patterns);
  SmallVector<Operation *> ops;
  // The driver also folds, which may change the value of a float.
  pram.getBody()->walk([&](Operation *op) {
    if (!isScalarOp(op) || !involvesFloats(op))
      ops.push_back(op);
  });
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig()
          .setScope(&pram.getRegion())
          .setStrictness(GreedyRewriteStrictness::ExistingAndNewOps));
  IRRewriter rewriter(pram.getContext());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, pram);
}

/// Moves the loads before the loops, and what they feed, to where the loops use
/// them, if nothing writes their arrays.
static void sinkLoads(PramOp pram) {
  DenseSet<Value> written;
  pram.walk([&](memref::StoreOp store) { written.insert(store.getMemref()); });
  for (Operation &op :
       llvm::make_early_inc_range(llvm::reverse(*pram.getBody()))) {
    auto load = dyn_cast<memref::LoadOp>(op);
    if (load ? written.contains(load.getMemref())
             : !isPure(&op) || op.hasTrait<OpTrait::ConstantLike>())
      continue;
    for (OpOperand &use : llvm::make_early_inc_range(op.getUses()))
      use.set(OpBuilder(use.getOwner())
                  .clone(op)
                  ->getResult(cast<OpResult>(use.get()).getResultNumber()));
    op.erase();
  }
}

/// A temporary word that only the nest uses, and that a block writes before all
/// its other uses there, is allocated in that block.
static void localizeScalars(PramOp pram, NestOp original) {
  DominanceInfo dominance;
  pram.walk([&](memref::StoreOp store) {
    auto word = store.getMemref().getDefiningOp<memref::AllocOp>();
    if (!word || !store.getIndices().empty() || store->getParentOp() == pram ||
        !llvm::all_of(word->getUsers(), [&](Operation *user) {
          return original->isAncestor(user) ||
                 (pram->isAncestor(user) &&
                  dominance.dominates(store.getOperation(), user));
        }))
      return;
    OpBuilder builder(store);
    Value own =
        memref::AllocaOp::create(builder, word.getLoc(), word.getType());
    replaceAllUsesInRegionWith(word, own, pram.getRegion());
  });
}

llvm::Expected<PramOp> formPram(NestOp nest, bool reassociate) {
  auto statements = nest.getOps<StmtOp>();
  if (!llvm::hasSingleElement(*nest.getBody()) || statements.empty() ||
      (*statements.begin()).getMapping())
    return llvm::createStringError(
        "its nest has a mapping, or other statements");
  OpBuilder builder(nest);
  auto pram =
      PramOp::create(builder, nest.getLoc(), /*exclusive=*/false, reassociate);
  IRMapping copies;
  (*statements.begin()).getRegion().cloneInto(&pram.getRegion(), copies);
  lowerAffine(pram);
  sinkLoads(pram);
  localizeScalars(pram, nest);
  if (std::optional<std::string> obstacle = findObstacle(pram)) {
    pram.erase();
    return llvm::createStringError(*obstacle);
  }
  nest.erase();
  return pram;
}

} // namespace mlir::grid

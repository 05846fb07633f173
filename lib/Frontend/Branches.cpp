//===- Branches.cpp - From branches to structured control flow ------------===//

#include "Source.h"

#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::grid::frontend {

LogicalResult liftBranches(func::FuncOp function) {
  SmallVector<Region *> regions;
  function->walk([&](Region *region) {
    if (!region->empty() && !region->hasOneBlock())
      regions.push_back(region);
  });
  if (regions.empty())
    return success();

  MLIRContext *context = function.getContext();
  context->loadDialect<arith::ArithDialect, scf::SCFDialect, ub::UBDialect>();
  IRRewriter rewriter(context);
  ControlFlowToSCFTransformation transformation;
  for (Region *region : regions) {
    (void)eraseUnreachableBlocks(rewriter, *region);
    DominanceInfo dominance;
    if (failed(transformCFGToSCF(*region, transformation, dominance)))
      return failure();
    if (!region->hasOneBlock())
      return emitError(region->back().getTerminator()->getLoc(),
                       "expected every path to end in the same kind of "
                       "operation; end this one with a return");
  }
  return success();
}

} // namespace mlir::grid::frontend

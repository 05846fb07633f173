//===- CombiningOps.cpp - Collectives that combine words ------------------===//

#include "gridloom/Dialect/Program.h"

using namespace mlir;
using namespace mlir::grid;

/// Checks a reduction or scan. Only a reduction accepts a matrix.
static LogicalResult verifyTree(Operation *op, bool acceptsMatrix) {
  Value array = op->getOperand(0);
  Type word = cast<MemRefType>(array.getType()).getElementType();
  Block &body = op->getRegion(0).front();
  auto yield = dyn_cast_or_null<YieldOp>(body.empty() ? nullptr : &body.back());
  if (!llvm::equal(body.getArgumentTypes(), ArrayRef<Type>{word, word}) ||
      !yield || yield.getValue().getType() != word)
    return op->emitOpError("expects a combiner that takes two values of type ")
           << word << " and yields one";
  for (Operation &inner : body.without_terminator())
    if (!isMemoryEffectFree(&inner))
      return inner.emitOpError("has side effects, which a combiner may not");

  LayoutAttr layout = getLayout(array);
  if (!layout || !layout.getMap().isIdentity() ||
      layout.getCurve() == Curve::Snake ||
      (layout.getCurve() == Curve::None && !acceptsMatrix))
    return op->emitOpError("expects an array with the layout (i) -> zorder(i)")
           << (acceptsMatrix ? " or (i, j) -> (i, j)" : "");
  return success();
}

LogicalResult ReduceOp::verifyRegions() {
  return verifyTree(*this, /*acceptsMatrix=*/true);
}

LogicalResult ScanOp::verifyRegions() {
  return verifyTree(*this, /*acceptsMatrix=*/false);
}

LogicalResult AllReduceOp::verifyRegions() {
  return verifyTree(*this, /*acceptsMatrix=*/true);
}

//===- Source.cpp - What a source program may hold ------------------------===//

#include "Source.h"
#include "gridloom/Dialect/Program.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::grid::frontend {

InFlightDiagnostic refuseOperation(Operation *op) {
  return emitError(op->getLoc())
         << "'" << op->getName() << "' is "
         << (op->isRegistered() ? "not supported" : "an unknown operation")
         << "; express it with affine, scf, linalg, memref, arith and math "
            "operations";
}

bool isGridAttribute(NamedAttribute attribute) {
  return isa_and_present<GridDialect>(attribute.getNameDialect());
}

void dropForeignAttributes(Operation *op) {
  op->setDiscardableAttrs(
      llvm::filter_to_vector(op->getDiscardableAttrs(), isGridAttribute));
}

bool hasAtMost(ArrayRef<int64_t> extents, uint64_t limit) {
  uint64_t words = 1;
  for (int64_t extent : extents)
    words =
        llvm::SaturatingMultiply<uint64_t>(words, std::max<int64_t>(extent, 1));
  return words <= limit;
}

LogicalResult checkExtents(Location loc, ArrayRef<int64_t> extents) {
  if (hasAtMost(extents, kMaxArrayWords))
    return success();
  return emitError(loc, "expected an array of at most ")
         << kMaxArrayWords << " words, but found one of "
         << llvm::join(llvm::map_range(extents, llvm::itostr), "x")
         << "; use smaller extents";
}

static LogicalResult checkType(Value value) {
  Type type = value.getType();
  if (isWordType(type))
    return success();
  auto tensor = dyn_cast<RankedTensorType>(type);
  if ((isa<MemRefType>(type) || (tensor && !tensor.getEncoding())) &&
      isWordType(cast<ShapedType>(type).getElementType()))
    return checkExtents(value.getLoc(), cast<ShapedType>(type).getShape());
  return emitError(value.getLoc(), "the type ")
         << type
         << " is not supported; use i1 to i64, index, f16, bf16, f32, f64, or "
            "a ranked memref or dense tensor of one of them";
}

LogicalResult checkTypes(func::FuncOp function) {
  WalkResult result =
      function.walk<WalkOrder::PreOrder>([](Operation *op) -> WalkResult {
        if (!op->isRegistered())
          return refuseOperation(op);
        SmallVector<Value> values = op->getResults();
        for (Region &region : op->getRegions())
          llvm::append_range(values, region.getArguments());
        return success(llvm::all_of(
            values, [](Value value) { return succeeded(checkType(value)); }));
      });
  return failure(result.wasInterrupted());
}

} // namespace mlir::grid::frontend

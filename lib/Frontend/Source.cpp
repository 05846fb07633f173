//===- Source.cpp - What a source program may hold ------------------------===//

#include "Source.h"
#include "gridloom/Dialect/Program.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::grid::frontend {

/// Advice on converting a program with ops of `dialect` to supported input.
static StringRef getConversionHint(StringRef dialect) {
  return llvm::StringSwitch<StringRef>(dialect)
      .Cases({"torch", "torch_c", "tm_tensor"},
             "export the model with torch.onnx.export, and run the .onnx file")
      .Case("onnx", "run the .onnx file itself")
      .Cases({"stablehlo", "chlo"},
             "lower it with stablehlo-opt --stablehlo-legalize-to-linalg, or "
             "export the model to ONNX")
      .Cases({"mhlo", "tf", "tfl"}, "export the model to ONNX or to TOSA")
      .Default("express it with affine, scf, linalg, memref, arith and math "
               "operations, or export the model to ONNX or to TOSA");
}

InFlightDiagnostic refuseOperation(Operation *op) {
  return emitError(op->getLoc())
         << "'" << op->getName() << "' is "
         << (op->isRegistered() ? "not supported" : "an unknown operation")
         << "; " << getConversionHint(op->getName().getDialectNamespace());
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

//===- Constants.cpp - Tensors that are known, and their values -----------===//

#include "TensorBuilder.h"

#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid::importer {

static constexpr size_t kMaxRank = 16;

std::string formatShape(ArrayRef<int64_t> shape) {
  return shape.empty() ? "a scalar"
                       : llvm::join(llvm::map_range(shape, llvm::itostr), "x");
}

Type getSumType(Type element) {
  return element.isF16() || element.isBF16()
             ? Float32Type::get(element.getContext())
             : element;
}

TensorBuilder::TensorBuilder(Block *block, Globals &globals, StringRef name)
    : builder(ImplicitLocOpBuilder::atBlockEnd(
          NameLoc::get(StringAttr::get(block->getParent()->getContext(), name)),
          block)),
      block(block), globals(globals), name(name) {}

bool TensorBuilder::require(bool condition, const Twine &reason) {
  if (!condition && refusal.empty())
    refusal = reason.str();
  return condition;
}

Subscripts TensorBuilder::getLoops(int64_t first, int64_t count) const {
  return llvm::map_to_vector(llvm::seq(first, first + count), [&](auto loop) {
    return getAffineDimExpr(loop, getContext());
  });
}

Tensor TensorBuilder::getUnwritten(ArrayRef<int64_t> shape, Type element) {
  // A negative extent counts as huge.
  uint64_t size = 1;
  for (int64_t extent : shape)
    size = llvm::SaturatingMultiply<uint64_t>(size, extent == 0 ? 1 : extent);
  if (size <= kMaxArrayWords && shape.size() <= kMaxRank)
    return {Shape(shape), element};
  require(false, "expected a tensor of at most " + Twine(kMaxRank) +
                     " dimensions and " + Twine(kMaxArrayWords) +
                     " words, but this gives " + formatShape(shape));
  return {Shape(shape.size(), 1), element};
}

RankedTensorType TensorBuilder::getType(const Tensor &tensor) const {
  return RankedTensorType::get(tensor.shape, dropSign(tensor.element));
}

Tensor TensorBuilder::getFilled(ArrayRef<int64_t> shape, Type element,
                                double number) {
  Tensor result = getUnwritten(shape, element);
  result.data = DenseElementsAttr::get(getType(result),
                                       Attribute(getLiteral(element, number)));
  return result;
}

Tensor TensorBuilder::getIntegers(ArrayRef<int64_t> shape,
                                  ArrayRef<int64_t> numbers) {
  Tensor result{Shape(shape), builder.getI64Type()};
  result.data = DenseElementsAttr::get(getType(result), numbers);
  return result;
}

Tensor TensorBuilder::getVector(Type element, ArrayRef<double> numbers) const {
  Tensor result{{std::ssize(numbers)}, element};
  result.data = DenseElementsAttr::get(
      getType(result), llvm::map_to_vector(numbers, [&](double number) {
        return Attribute(getLiteral(element, number));
      }));
  return result;
}

// Unlike an `arith.constant`, a global keeps its name in every stage.
Value TensorBuilder::getGlobal(ElementsAttr data, StringRef wish) {
  Value &value = globals.values[{data, wish}];
  if (value)
    return value;
  ShapedType tensor = data.getShapedType();
  auto type = MemRefType::get(tensor.getShape(), tensor.getElementType());
  StringAttr symbol = builder.getStringAttr(globals.names.claim(wish));
  OpBuilder outside(block->getParentOp());
  Location location = NameLoc::get(symbol);
  memref::GlobalOp::create(outside, location, symbol.getValue(),
                           builder.getStringAttr("private"), type, data,
                           /*constant=*/true, /*alignment=*/nullptr);
  value = bufferization::ToTensorOp::create(
      builder, location, tensor,
      memref::GetGlobalOp::create(builder, builder.getUnknownLoc(), type,
                                  symbol.getValue()),
      /*restrict=*/true, /*writable=*/false);
  return value;
}

Value TensorBuilder::getValue(const Tensor &tensor) {
  if (tensor.value)
    return tensor.value;
  if (tensor.data && !tensor.isSplat() && tensor.getSize() > 0)
    return getGlobal(tensor.data, tensor.name.empty() ? name : tensor.name);
  Value empty =
      tensor::EmptyOp::create(builder, tensor.shape, dropSign(tensor.element));
  if (!tensor.isSplat() || tensor.getSize() == 0)
    return empty;
  Value word = arith::ConstantOp::create(
      builder, cast<TypedAttr>(tensor.data.getSplatValue<Attribute>()));
  return linalg::FillOp::create(builder, word, empty).getResult(0);
}

} // namespace mlir::grid::importer

//===- Entry.cpp - Between the host and a compiled source -----------------===//

#include "Entry.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid {

/// A new array of `shape` that has the layout of `type`. Strides that the type
/// leaves open are chosen so that no words coincide.
static FailureOr<Value> allocateStrided(ImplicitLocOpBuilder &builder,
                                        MemRefType type,
                                        ArrayRef<int64_t> shape) {
  auto [strides, offset] = type.getStridesAndOffset();
  // The words before the first element, and those from it on.
  int64_t before = 0;
  int64_t after = 1;
  auto cover = [&](int64_t extent, int64_t stride) {
    (stride < 0 ? before : after) +=
        std::abs(stride) * std::max<int64_t>(extent - 1, 0);
  };
  for (auto [extent, stride] : llvm::zip_equal(shape, strides))
    if (ShapedType::isStatic(stride))
      cover(extent, stride);
  for (size_t k : llvm::reverse(llvm::seq(shape.size()))) {
    if (ShapedType::isDynamic(strides[k])) {
      strides[k] = before + after;
      cover(shape[k], strides[k]);
    }
  }
  if (ShapedType::isDynamic(offset))
    offset = before;
  if (offset < before)
    return emitError(builder.getLoc())
           << "the layout of " << type << " reaches before its allocation";

  if (before + after < ShapedType::getNumElements(shape))
    return emitError(builder.getLoc())
           << "the words of " << type
           << " overlap, but those of an argument may not; pass a plain array";

  Value flat = memref::AllocOp::create(
      builder, MemRefType::get({offset + after}, type.getElementType()));
  MemRefType view = MemRefType::Builder(type).setShape(shape).setLayout(
      StridedLayoutAttr::get(builder.getContext(), offset, strides));
  return memref::ReinterpretCastOp::create(builder, view, flat, offset, shape,
                                           strides)
      .getResult();
}

static void emitOutputCall(ImplicitLocOpBuilder &top,
                           ImplicitLocOpBuilder &builder, unsigned k,
                           Value output) {
  Value words = output;
  if (!isa<MemRefType>(output.getType())) {
    words =
        memref::AllocaOp::create(builder, MemRefType::get({}, words.getType()));
    memref::StoreOp::create(builder, output, words, ValueRange());
  }
  Type unranked = UnrankedMemRefType::get(
      cast<MemRefType>(words.getType()).getElementType(), /*memorySpace=*/0);
  auto callback = func::FuncOp::create(
      top, getOutputSymbol(k),
      top.getFunctionType({top.getI64Type(), unranked}, {}));
  callback.setPrivate();
  func::CallOp::create(
      builder, callback,
      ValueRange{arith::ConstantIntOp::create(builder, k, 64),
                 memref::CastOp::create(builder, unranked, words)});
}

FailureOr<func::FuncOp> addEntry(func::FuncOp function,
                                 ArrayRef<HostArray> arguments,
                                 ArrayRef<unsigned> outputs) {
  auto top =
      ImplicitLocOpBuilder::atBlockEnd(function.getLoc(), function->getBlock());
  auto entry =
      func::FuncOp::create(top, kEntryFunction, top.getFunctionType({}, {}));
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(top.getLoc(), entry.addEntryBlock());

  SmallVector<Value> operands;
  SmallVector<std::pair<Value, Value>> copies;
  for (auto [k, type, given] :
       llvm::enumerate(function.getArgumentTypes(), arguments)) {
    auto array = dyn_cast<MemRefType>(type);
    auto plain = MemRefType::get(given.shape, given.elementType);
    std::string name = getArgumentSymbol(k);
    memref::GlobalOp::create(top, name, /*sym_visibility=*/nullptr, plain,
                             /*initial_value=*/nullptr, /*constant=*/false,
                             /*alignment=*/nullptr);
    Value words = memref::GetGlobalOp::create(builder, plain, name);
    if (!array) {
      operands.push_back(memref::LoadOp::create(builder, words, ValueRange()));
      continue;
    }
    if (!array.getLayout().isIdentity()) {
      FailureOr<Value> strided = allocateStrided(builder, array, given.shape);
      if (failed(strided))
        return failure();
      memref::CopyOp::create(builder, words, *strided);
      copies.emplace_back(*strided, words);
      words = *strided;
    }
    operands.push_back(memref::CastOp::create(builder, array, words));
  }

  auto call = func::CallOp::create(builder, function, operands);
  for (auto [strided, words] : copies)
    memref::CopyOp::create(builder, strided, words);
  llvm::append_range(operands, call.getResults());
  for (unsigned k : outputs)
    emitOutputCall(top, builder, k, operands[k]);
  func::ReturnOp::create(builder);
  function.setPrivate();
  return entry;
}

} // namespace mlir::grid

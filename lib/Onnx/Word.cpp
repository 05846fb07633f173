//===- Word.cpp - Arithmetic on the elements of tensors -------------------===//

#include "Word.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"

#include <onnx/onnx_pb.h>

namespace mlir::grid::importer {

Type dropSign(Type type) {
  return type.isUnsignedInteger()
             ? IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth())
             : type;
}

Type getElementType(MLIRContext *context, int64_t code) {
  using Proto = onnx::TensorProto;
  Builder types(context);
  auto getUnsigned = [&](unsigned width) {
    return types.getIntegerType(width, /*isSigned=*/false);
  };
  const std::array<std::pair<int64_t, Type>, 13> all = {{
      {Proto::BOOL, types.getI1Type()},
      {Proto::INT8, types.getI8Type()},
      {Proto::INT16, types.getI16Type()},
      {Proto::INT32, types.getI32Type()},
      {Proto::INT64, types.getI64Type()},
      {Proto::UINT8, getUnsigned(8)},
      {Proto::UINT16, getUnsigned(16)},
      {Proto::UINT32, getUnsigned(32)},
      {Proto::UINT64, getUnsigned(64)},
      {Proto::FLOAT16, types.getF16Type()},
      {Proto::BFLOAT16, types.getBF16Type()},
      {Proto::FLOAT, types.getF32Type()},
      {Proto::DOUBLE, types.getF64Type()},
  }};
  for (auto [number, type] : all)
    if (number == code)
      return type;
  return {};
}

TypedAttr getLiteral(Type type, double number) {
  if (isa<FloatType>(type))
    return FloatAttr::get(type, number);
  // The conversion saturates.
  APSInt integer(type.getIntOrFloatBitWidth(),
                 type.isUnsignedInteger() || type.isInteger(1));
  bool isExact = false;
  APFloat(number).convertToInteger(integer, APFloat::rmTowardZero, &isExact);
  return IntegerAttr::get(dropSign(type), static_cast<const APInt &>(integer));
}

Word Word::like(double number) const {
  return {builder,
          arith::ConstantOp::create(*builder, getLiteral(type, number)), type};
}

Word Word::to(Type target) const {
  if (target == type)
    return *this;
  if (target.isInteger(1))
    return differs(0);
  return {builder,
          convertScalarToDtype(
              *builder, builder->getLoc(), value, dropSign(target),
              isFloat() ? target.isUnsignedInteger() : isUnsigned()),
          target};
}

Word Word::compare(arith::CmpFPredicate predicate, Word other) const {
  using Float = arith::CmpFPredicate;
  using enum arith::CmpIPredicate;
  Type truth = builder->getI1Type();
  if (isFloat())
    return {builder,
            arith::CmpFOp::create(*builder, predicate, value, other.value),
            truth};
  static constexpr std::array kIntegers = {
      std::tuple(Float::OLT, slt, ult), std::tuple(Float::OLE, sle, ule),
      std::tuple(Float::OGT, sgt, ugt), std::tuple(Float::OGE, sge, uge),
      std::tuple(Float::OEQ, eq, eq)};
  arith::CmpIPredicate own = ne;
  for (auto [real, withSign, without] : kIntegers)
    if (real == predicate)
      own = isUnsigned() ? without : withSign;
  return {builder, arith::CmpIOp::create(*builder, own, value, other.value),
          truth};
}

} // namespace mlir::grid::importer

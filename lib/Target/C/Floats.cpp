//===- Floats.cpp - Ops on floats, in C -----------------------------------===//

#include "Arithmetic.h"

#include "gridloom/Dialect/Word.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid::target {

using enum emitc::CmpPredicate;

namespace {
/// An op on floats of 16 bits is done in `float`, and then rounded again.
class FloatLowering {
public:
  FloatLowering(CBuilder &builder, Operation *op, ValueRange operands)
      : builder(builder), op(op), type(op->getOperand(0).getType()),
        target(op->getResult(0).getType()), operands(operands) {
    for (auto [word, source] : llvm::zip_equal(operands, op->getOperandTypes()))
      numbers.push_back(isa<FloatType>(source)
                            ? widen(word, source)
                            : toSigned(builder, word, source));
  }

  Values lower();

private:
  Value widen(Value word, Type source);
  /// To the nearest even of the result's type.
  Value round(Value number);
  /// `name` is that for `double`.
  Value callReal(StringRef name, ValueRange arguments) {
    Type real = arguments.front().getType();
    return builder.apply(name + (real.isF32() ? "f" : ""), real, arguments);
  }
  /// The same for a function that may not round exactly.
  Value callLibrary(StringRef name);
  /// A macro of <math.h> that gives an `int`.
  Value test(StringRef name, ValueRange arguments) {
    return builder.compare(ne,
                           builder.apply(name, builder.getI32Type(), arguments),
                           builder.getNumber(0));
  }
  template <typename Op>
  Value combine() {
    return round(builder.combine<Op>(numbers[0], numbers[1]));
  }
  Value compare(arith::CmpFPredicate predicate);
  Value isNormal();
  Value fromBits(Value bits);
  Value reinterpret();
  Value narrow(arith::RoundingMode mode);
  Value fromInteger(Value integer, StringRef toOdd);
  Value toInteger(StringRef helper);
  Value lowerByTable();

  CBuilder &builder;
  Operation *op;
  Type type;
  Type target;
  ValueRange operands;
  /// The operands as C computes with them.
  SmallVector<Value, 3> numbers;
};
} // namespace

Value FloatLowering::widen(Value word, Type source) {
  if (getWordWidth(source) > 16)
    return word;
  return builder.apply(source.isF16() ? "gridFromHalf" : "gridFromBfloat",
                       builder.getF32Type(), word);
}

Value FloatLowering::round(Value number) {
  if (getWordWidth(target) > 16)
    return builder.convert(number, target);
  return builder.apply(target.isF16() ? "gridToHalf" : "gridToBfloat",
                       builder.getCType(target), number);
}

Value FloatLowering::compare(arith::CmpFPredicate predicate) {
  using enum arith::CmpFPredicate;
  auto holds = [&](emitc::CmpPredicate relation) {
    return builder.compare(relation, numbers[0], numbers[1]);
  };
  switch (predicate) {
  case AlwaysFalse:
    return builder.getConstant(builder.getBoolAttr(false));
  case AlwaysTrue:
    return builder.getConstant(builder.getBoolAttr(true));
  case OEQ:
    return holds(eq);
  case OGT:
    return holds(gt);
  case OGE:
    return holds(ge);
  case OLT:
    return holds(lt);
  case OLE:
    return holds(le);
  case UNE:
    return holds(ne);
  case ONE:
    return test("islessgreater", numbers);
  case UNO:
    return test("isunordered", numbers);
  case ORD:
    return builder.negate(compare(UNO));
  case UEQ:
    return builder.negate(compare(ONE));
  case UGT:
    return builder.negate(holds(le));
  case UGE:
    return builder.negate(holds(lt));
  case ULT:
    return builder.negate(holds(ge));
  case ULE:
    return builder.negate(holds(gt));
  }
  llvm_unreachable("unknown predicate");
}

Value FloatLowering::isNormal() {
  APFloat least =
      APFloat::getSmallestNormalized(cast<FloatType>(type).getFloatSemantics());
  Value isLarge = builder.compare(
      ge, callReal("fabs", numbers),
      builder.getConstant(builder.getF64FloatAttr(least.convertToDouble())));
  return builder.combine<emitc::LogicalAndOp>(isLarge,
                                              test("isfinite", numbers));
}

Value FloatLowering::fromBits(Value bits) {
  if (getWordWidth(target) == 16)
    return builder.convert(bits, builder.getCType(target));
  return builder.apply(
      target.isF32() ? "gridFromBitsf" : "gridFromBits", target,
      builder.convert(bits, builder.getIntegerType(getWordWidth(target))));
}

Value FloatLowering::reinterpret() {
  Value bits = operands[0];
  if (isa<FloatType>(bits.getType()))
    bits = builder.apply(type.isF32() ? "gridBitsf" : "gridBits",
                         builder.getIntegerType(getWordWidth(type)), bits);
  return isa<FloatType>(target) ? fromBits(bits)
                                : builder.convert(bits, target);
}

Value FloatLowering::narrow(arith::RoundingMode mode) {
  if (mode == arith::RoundingMode::to_nearest_even)
    return round(numbers[0]);
  StringRef name = arith::stringifyRoundingMode(mode);
  name.consume_front("to_");
  return fromBits(builder.apply(
      "gridRound", builder.getI64Type(),
      {numbers[0], builder.getNumber(getWordWidth(target)),
       builder.getNumber(cast<FloatType>(target).getFPMantissaWidth()),
       builder.getLiteral("GRID_" + name.upper(),
                          builder.getOpaque("GridRounding"))}));
}

Value FloatLowering::fromInteger(Value integer, StringRef toOdd) {
  return round(getWordWidth(target) > 16
                   ? integer
                   : builder.apply(toOdd, builder.getF64Type(), integer));
}

Value FloatLowering::toInteger(StringRef helper) {
  return truncate(
      builder,
      builder.apply(helper, builder.getI64Type(),
                    {numbers[0], builder.getNumber(getWordWidth(target))}),
      target);
}

Value FloatLowering::callLibrary(StringRef name) {
  Type real = numbers[0].getType();
  StringRef suffix = real.isF32() ? "f" : "";
  SmallVector<Value> arguments = {
      builder.getLiteral(name + suffix, builder.getPointer("void"))};
  arguments.append(numbers);
  return round(
      builder.apply((numbers.size() == 1 ? "gridMath" : "gridMath2") + suffix,
                    real, arguments));
}

Value FloatLowering::lowerByTable() {
  static constexpr auto kInexact = std::to_array<StringLiteral>(
      {"acos",  "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt",
       "cos",   "cosh",  "erf",  "erfc",  "exp",  "exp2",  "expm1", "log",
       "log10", "log1p", "log2", "sin",   "sinh", "tan",   "tanh"});
  StringRef own = op->getName().stripDialect();
  if (llvm::is_contained(kInexact, own) || own == "powf")
    return callLibrary(own == "powf" ? "pow" : own);
  StringRef name =
      llvm::StringSwitch<StringRef>(own)
          .Cases({"ceil", "copysign", "floor", "fma", "round", "sqrt", "trunc"},
                 own)
          .Case("absf", "fabs")
          .Case("fpowi", "gridPower")
          .Case("maximumf", "gridMaximum")
          .Case("maxnumf", "gridMaximumNumber")
          .Case("minimumf", "gridMinimum")
          .Case("minnumf", "gridMinimumNumber")
          .Case("remf", "fmod")
          .Case("roundeven", "nearbyint")
          .Default("");
  return name.empty() ? nullptr : round(callReal(name, numbers));
}

Values FloatLowering::lower() {
  using namespace arith;
  using namespace math;
  if (isa<SincosOp>(op))
    return {callLibrary("sin"), callLibrary("cos")};
  if (isa<FmaOp>(op) && getWordWidth(type) == 16)
    return {round(builder.apply("gridOddFma", builder.getF64Type(), numbers))};
  Type real = numbers[0].getType();
  Value result =
      TypeSwitch<Operation *, Value>(op)
          .Case([&](AddFOp) { return combine<emitc::AddOp>(); })
          .Case([&](SubFOp) { return combine<emitc::SubOp>(); })
          .Case([&](MulFOp) { return combine<emitc::MulOp>(); })
          .Case([&](DivFOp) { return combine<emitc::DivOp>(); })
          .Case([&](NegFOp) {
            return round(
                emitc::UnaryMinusOp::create(builder, real, numbers[0]));
          })
          .Case([&](RsqrtOp) {
            Value root = widen(round(callReal("sqrt", numbers)), type);
            return round(builder.combine<emitc::DivOp>(
                builder.getLiteral("1", real), root));
          })
          .Case([&](ClampFOp) {
            Value below = callReal("gridMinimum", {numbers[0], numbers[2]});
            return round(callReal("gridMaximum", {below, numbers[1]}));
          })
          .Case([&](CmpFOp each) { return compare(each.getPredicate()); })
          .Case<IsFiniteOp, IsInfOp, IsNaNOp>(
              [&](auto) { return test(op->getName().stripDialect(), numbers); })
          .Case([&](IsNormalOp) { return isNormal(); })
          .Case([&](BitcastOp) { return reinterpret(); })
          .Case([&](ExtFOp) { return round(numbers[0]); })
          .Case([&](TruncFOp each) {
            return narrow(each.getRoundingmode().value_or(
                arith::RoundingMode::to_nearest_even));
          })
          .Case([&](SIToFPOp) {
            return fromInteger(numbers[0], "gridOddOfSigned");
          })
          .Case([&](UIToFPOp) {
            return fromInteger(toUnsigned(builder, operands[0], type),
                               "gridOddOfUnsigned");
          })
          .Case([&](FPToSIOp) { return toInteger("gridToSigned"); })
          .Case([&](FPToUIOp) { return toInteger("gridToUnsigned"); })
          .Default([&](auto) { return lowerByTable(); });
  return result ? Values{result} : Values();
}

Values lowerFloatOp(CBuilder &builder, Operation *op, ValueRange operands) {
  return FloatLowering(builder, op, operands).lower();
}

} // namespace mlir::grid::target

//===- Expand.cpp - Scalar ops in terms of simpler ones -------------------===//
//
// Where MLIR leaves a result unspecified, LLVM may choose differently for each
// loop that it compiles, and two runs of one program would differ. Each such
// result is fixed here.
//
//===----------------------------------------------------------------------===//

#include "Arithmetic.h"
#include "Floats.h"

#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Dialect/Word.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid {

using enum arith::CmpFPredicate;
using arith::RoundingMode;

/// What replaces the results of an op, or nothing if it can stay.
using Expansion = Nums;

static Num getInteger(Code &code, Type type, const APInt &value) {
  return code.make<arith::ConstantOp>(code.builder.getIntegerAttr(type, value));
}

static Num toBits(Num real) {
  Code &code = *real.getCode();
  return code.make<arith::BitcastOp>(
      code.builder.getIntegerType(getWordWidth(real.getType())),
      real.getValue());
}

static Num fromBits(Num bits, Type type) {
  return bits.getCode()->make<arith::BitcastOp>(type, bits.getValue());
}

//===----------------------------------------------------------------------===//
// Rounding
//===----------------------------------------------------------------------===//

/// The bits of `value` rounded toward zero, given the nearest narrower float.
static Num roundInward(Num value, Num nearest) {
  Num isBeyond = test(OGT, abs(resize(nearest, value.getType())), abs(value));
  return select(isBeyond, toBits(nearest) - 1, toBits(nearest));
}

static Num isInexact(Num value, Num nearest) {
  return test(ONE, resize(nearest, value.getType()), value);
}

/// Rounds to whichever neighbour in `type` has an odd significand, unless the
/// value is exact. Rounding that again, to a much narrower type, gives what one
/// rounding would.
static Num roundToOdd(Num value, Type type) {
  Num nearest = resize(value, type);
  return select(isInexact(value, nearest),
                fromBits(roundInward(value, nearest) | 1, type), nearest);
}

/// Rounds to the nearest even. The processor and the C library go from f64 to
/// 16 bits by way of f32, and so round twice.
static Num roundOnce(Num value, Type type) {
  if (getWordWidth(value.getType()) == 64 && getWordWidth(type) == 16)
    value = roundToOdd(value, Float32Type::get(type.getContext()));
  return resize(value, type);
}

static Expansion expand(Code &code, arith::TruncFOp op) {
  Type type = op.getType();
  Num value(code, op.getIn());
  Num nearest = roundOnce(value, type);
  RoundingMode mode =
      op.getRoundingmode().value_or(RoundingMode::to_nearest_even);
  if (mode == RoundingMode::to_nearest_even)
    return {nearest};

  auto getDistance = [&](Num bits) {
    return abs(resize(fromBits(bits, type), value.getType()) - value);
  };
  Num inward = roundInward(value, nearest);
  Num outward = inward + 1;
  Num zero = code.real(value.getType(), 0);
  Num chosen = inward;
  if (mode == RoundingMode::to_nearest_away)
    chosen = select(test(OEQ, getDistance(inward), getDistance(outward)),
                    outward, toBits(nearest));
  else if (mode != RoundingMode::toward_zero)
    chosen = select(test(mode == RoundingMode::upward ? OGT : OLT, value, zero),
                    outward, inward);
  return {select(isInexact(value, nearest), fromBits(chosen, type), nearest)};
}

/// LLVM converts to bf16 by way of f32, which rounds a wide integer twice.
template <typename Op>
static Expansion expandToFloat(Code &code, Op op) {
  Num value(code, op.getIn());
  unsigned width = getWordWidth(value.getType());
  if (!op.getType().isBF16() || width <= 24)
    return {};
  // Where f64 cannot hold every bit, one bit stands for the lowest twelve.
  if (width > 52) {
    constexpr int64_t kLow = 0xfff;
    Num high = value >> 52;
    Num fits = high == 0;
    if (std::is_same_v<Op, arith::SIToFPOp>)
      fits = fits | (high == -1);
    value = select(fits | ((value & kLow) == 0), value,
                   (value & ~kLow) | ((kLow + 1) / 2));
  }
  return {roundOnce(code.make<Op>(code.builder.getF64Type(), value.getValue()),
                    op.getType())};
}

/// LLVM computes this in a wider type, and so rounds twice. In f64 the product
/// is exact, and Knuth's two-sum finds what the sum has lost.
static Expansion expand(Code &code, math::FmaOp op) {
  if (getWordWidth(op.getType()) != 16)
    return {};
  Type wide = code.builder.getF64Type();
  auto widen = [&](Value operand) { return resize({code, operand}, wide); };
  Num product = widen(op.getA()) * widen(op.getB());
  Num addend = widen(op.getC());
  Num sum = product + addend;
  Num share = sum - product;
  Num lost = (product - (sum - share)) + (addend - share);
  Num bits = toBits(sum);
  Num inward = select((bits ^ toBits(lost)) < 0, bits - 1, bits);
  Num hasLost = test(ONE, lost, code.real(wide, 0));
  return {roundOnce(fromBits(select(hasLost, inward | 1, bits), wide),
                    op.getType())};
}

//===----------------------------------------------------------------------===//
// Results that MLIR leaves unspecified
//===----------------------------------------------------------------------===//

/// -0 counts as less than +0, so that a chain gives one result in any order.
static Expansion expandExtremum(Code &code, Operation *op, bool isMaximum) {
  Num a(code, op->getOperand(0));
  Num b(code, op->getOperand(1));
  Num tie = isMaximum ? toBits(a) & toBits(b) : toBits(a) | toBits(b);
  return {select(test(isMaximum ? OGT : OLT, a, b) | test(UNO, b, b), a,
                 select(test(OEQ, a, b), fromBits(tie, a.getType()), b))};
}

/// A count of the width or more shifts every bit out.
template <typename Op>
static Expansion expandShift(Code &code, Op op) {
  Type type = op.getType();
  Value last = code.get(getWordWidth(type) - 1, type);
  Num count = code.make<arith::MinUIOp>(op.getRhs(), last);
  Num shifted = code.make<Op>(op.getLhs(), code.get(count));
  if (std::is_same_v<Op, arith::ShRSIOp>)
    return {shifted};
  return {select(count == Num(code, op.getRhs()), shifted, 0)};
}

/// A value out of range gives the nearest integer, and a NaN gives 0.
template <typename Op>
static Expansion expandToInteger(Code &code, Op op) {
  constexpr bool isSigned = std::is_same_v<Op, arith::FPToSIOp>;
  Num value(code, op.getIn());
  Type type = op.getType();
  unsigned width = getWordWidth(type);
  double end = std::ldexp(1, static_cast<int>(width) - (isSigned ? 1 : 0));
  Num least = getInteger(code, type, APSInt::getMinValue(width, !isSigned));
  Num most = getInteger(code, type, APSInt::getMaxValue(width, !isSigned));
  Num result = code.make<Op>(type, op.getIn());
  Num start = code.real(value.getType(), isSigned ? -end : 0);
  result = select(test(OLE, value, start), least, result);
  result =
      select(test(OGE, value, code.real(value.getType(), end)), most, result);
  return {select(test(UNO, value, value), 0, result)};
}

//===----------------------------------------------------------------------===//
// Ops that have no conversion, or only for some types
//===----------------------------------------------------------------------===//

/// `base` to the magnitude of `exponent`, by repeated squaring.
static Num raise(Code &code, Value first, Value exponent) {
  Num base(code, first);
  Type type = exponent.getType();
  unsigned width = getWordWidth(type);
  Num signedCount(code, exponent);
  Num count = select(signedCount < 0, 0 - signedCount, signedCount);
  Num power = code.constant(first.getType(), 1);
  for (unsigned bit : llvm::seq(width)) {
    Num mask = getInteger(code, type, APInt::getOneBitSet(width, bit));
    power = select((count & mask) != 0, power * base, power);
    base = base * base;
  }
  return power;
}

static Expansion expand(Code &code, math::FPowIOp op) {
  Num base(code, op.getLhs());
  if (getWordWidth(op.getType()) == 16)
    base = resize(base, code.builder.getF32Type());
  Num power = raise(code, base.getValue(), op.getRhs());
  return {resize(select(Num(code, op.getRhs()) < 0, 1 / power, power),
                 op.getType())};
}

/// A negative exponent gives 0, except for the bases 1 and -1.
static Expansion expand(Code &code, math::IPowIOp op) {
  Num base(code, op.getLhs());
  return {select((Num(code, op.getRhs()) >= 0) | (base == 1) | (base == -1),
                 raise(code, op.getLhs(), op.getRhs()), 0)};
}

static Expansion expand(Code &code, math::ClampFOp op) {
  Num below = code.make<arith::MinimumFOp>(op.getValue(), op.getMax());
  return {code.make<arith::MaximumFOp>(below.getValue(), op.getMin())};
}

static Expansion expandClassification(Code &code, Operation *op) {
  Num magnitude = abs({code, op->getOperand(0)});
  auto type = cast<FloatType>(magnitude.getType());
  Num infinity = code.real(type, std::numeric_limits<double>::infinity());
  if (isa<math::IsInfOp>(op))
    return {test(OEQ, magnitude, infinity)};
  APFloat least = APFloat::getSmallestNormalized(type.getFloatSemantics());
  return {test(OGE, magnitude, code.real(type, least.convertToDouble())) &
          test(OLT, magnitude, infinity)};
}

static Expansion expand(Code &code, arith::AddUIExtendedOp op) {
  Num sum = Num(code, op.getLhs()) + Num(code, op.getRhs());
  return {sum, code.make<arith::CmpIOp>(arith::CmpIPredicate::ult,
                                        code.get(sum), op.getLhs())};
}

void expandScalarOp(Operation *op) {
  if (!isScalarOp(op) || !llvm::all_of(op->getOperandTypes(), isWordType) ||
      !llvm::all_of(op->getResultTypes(), isWordType))
    return;
  Expansion results;
  {
    Code code(OpBuilder(op), op->getLoc());
    results = TypeSwitch<Operation *, Expansion>(op)
                  .Case<arith::AddUIExtendedOp, arith::TruncFOp, math::FmaOp,
                        math::FPowIOp, math::IPowIOp, math::ClampFOp>(
                      [&](auto each) { return expand(code, each); })
                  .Case<arith::SIToFPOp, arith::UIToFPOp>(
                      [&](auto each) { return expandToFloat(code, each); })
                  .Case<arith::FPToSIOp, arith::FPToUIOp>(
                      [&](auto each) { return expandToInteger(code, each); })
                  .Case<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(
                      [&](auto each) { return expandShift(code, each); })
                  .Case<arith::MaxNumFOp, arith::MinNumFOp>([&](auto) {
                    return expandExtremum(code, op, isa<arith::MaxNumFOp>(op));
                  })
                  .Case<math::IsInfOp, math::IsNormalOp>(
                      [&](auto) { return expandClassification(code, op); })
                  .Default(Expansion());
    for (auto [old, result] : llvm::zip(op->getResults(), results))
      old.replaceAllUsesWith(code.get(result, old.getType()));
  }
  if (!results.empty())
    op->erase();
}

} // namespace mlir::grid

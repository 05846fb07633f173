//===- Integers.cpp - Ops on integers, in C -------------------------------===//

#include "Arithmetic.h"

#include "gridloom/Dialect/Word.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid::target {

using enum emitc::CmpPredicate;

Value toSigned(CBuilder &builder, Value word, Type type) {
  if (getWordWidth(type) > 1)
    return word;
  Type wide = builder.getI64Type();
  return emitc::UnaryMinusOp::create(builder, wide,
                                     builder.convert(word, wide));
}

Value toUnsigned(CBuilder &builder, Value word, Type type) {
  Type wide = builder.getIntegerType(64, /*isSigned=*/false);
  unsigned width = getWordWidth(type);
  if (width == 1 || width == 64)
    return builder.convert(word, wide);
  return builder.apply("gridUnsigned", wide, {word, builder.getNumber(width)});
}

Value truncate(CBuilder &builder, Value number, Type type) {
  unsigned width = getWordWidth(type);
  Type held = builder.getCType(type);
  if (width == 1)
    return builder.compare(
        ne, builder.combine<emitc::BitwiseAndOp>(number, builder.getNumber(1)),
        builder.getNumber(0));
  if (width < getWordWidth(held))
    number = builder.apply("gridSignExtend", builder.getI64Type(),
                           {number, builder.getNumber(width)});
  return builder.convert(number, held);
}

namespace {
class IntegerLowering {
public:
  IntegerLowering(CBuilder &builder, Operation *op, ValueRange operands,
                  const Ranges &ranges)
      : builder(builder), op(op), type(op->getOperand(0).getType()),
        operands(operands), ranges(ranges) {}

  Values lower();

private:
  using Checked = APInt (APInt::*)(const APInt &, bool &) const;

  Value getSigned(unsigned operand) {
    return toSigned(builder, operands[operand], type);
  }
  Value callHelper(StringRef name, bool takesWidth);
  Value wrap(StringRef name);
  bool mayOverflow(Checked operation) const;
  template <typename Op>
  Value lowerWrapping(StringRef helper, Checked operation) {
    return getWordWidth(type) == 1 || mayOverflow(operation)
               ? wrap(helper)
               : builder.combine<Op>(operands[0], operands[1]);
  }
  template <typename Op>
  Value lowerDivision(StringRef helper) {
    return getWordWidth(type) > 1 && getConstantIntValue(op->getOperand(1)) > 0
               ? builder.combine<Op>(operands[0], operands[1])
               : callHelper(helper, /*takesWidth=*/true);
  }
  template <typename Logical, typename Bitwise>
  Value lowerBitwise() {
    return getWordWidth(type) == 1
               ? builder.combine<Logical>(operands[0], operands[1])
               : builder.combine<Bitwise>(operands[0], operands[1]);
  }
  Value compare(arith::CmpIPredicate predicate);
  Value lowerByTable();

  CBuilder &builder;
  Operation *op;
  Type type;
  ValueRange operands;
  const Ranges &ranges;
};
} // namespace

Value IntegerLowering::callHelper(StringRef name, bool takesWidth) {
  auto arguments =
      llvm::map_to_vector(llvm::seq<unsigned>(operands.size()),
                          [&](unsigned k) { return getSigned(k); });
  if (takesWidth)
    arguments.push_back(builder.getNumber(getWordWidth(type)));
  return truncate(builder, builder.apply(name, builder.getI64Type(), arguments),
                  type);
}

/// C leaves a signed overflow undefined.
Value IntegerLowering::wrap(StringRef name) {
  unsigned width = getWordWidth(type) > 32 ? 64 : 32;
  return truncate(builder,
                  builder.apply(name + Twine(width),
                                builder.getIntegerType(width), operands),
                  type);
}

bool IntegerLowering::mayOverflow(Checked operation) const {
  ConstantIntRanges left = ranges.get(op->getOperand(0));
  ConstantIntRanges right = ranges.get(op->getOperand(1));
  bool overflows = false;
  for (const APInt &a : {left.smin(), left.smax()})
    for (const APInt &b : {right.smin(), right.smax()})
      if (!overflows)
        (void)(a.*operation)(b, overflows);
  return overflows;
}

Value IntegerLowering::compare(arith::CmpIPredicate predicate) {
  using Predicate = arith::CmpIPredicate;
  // A compiler warns of `x < x`.
  if (operands[0] == operands[1])
    return builder.getConstant(builder.getBoolAttr(
        arith::applyCmpPredicate(predicate, APInt(), APInt())));
  Value a = getSigned(0);
  Value b = getSigned(1);
  auto isBelow = [&](Value low, Value high) {
    return builder.apply("gridBelow", builder.getI1Type(), {low, high});
  };
  switch (predicate) {
  case Predicate::eq:
    return builder.compare(eq, a, b);
  case Predicate::ne:
    return builder.compare(ne, a, b);
  case Predicate::slt:
    return builder.compare(lt, a, b);
  case Predicate::sle:
    return builder.compare(le, a, b);
  case Predicate::sgt:
    return builder.compare(gt, a, b);
  case Predicate::sge:
    return builder.compare(ge, a, b);
  case Predicate::ult:
    return isBelow(a, b);
  case Predicate::ule:
    return builder.negate(isBelow(b, a));
  case Predicate::ugt:
    return isBelow(b, a);
  case Predicate::uge:
    return builder.negate(isBelow(a, b));
  }
  llvm_unreachable("unknown predicate");
}

Value IntegerLowering::lowerByTable() {
  auto [helper, takesWidth] =
      llvm::StringSwitch<std::pair<StringRef, bool>>(
          op->getName().stripDialect())
          .Case("absi", {"gridAbs", false})
          .Case("ceildivsi", {"gridQuotientUp", true})
          .Case("ceildivui", {"gridQuotientUpUnsigned", true})
          .Case("ctlz", {"gridLeadingZeros", true})
          .Case("ctpop", {"gridCountOnes", true})
          .Case("cttz", {"gridTrailingZeros", true})
          .Case("divui", {"gridQuotientUnsigned", true})
          .Case("floordivsi", {"gridQuotientDown", true})
          .Case("ipowi", {"gridIntegerPower", false})
          .Case("maxsi", {"gridMax", false})
          .Case("maxui", {"gridMaxUnsigned", false})
          .Case("minsi", {"gridMin", false})
          .Case("minui", {"gridMinUnsigned", false})
          .Case("remui", {"gridRemainderUnsigned", true})
          .Case("shli", {"gridShiftLeft", true})
          .Case("shrsi", {"gridShiftRight", true})
          .Case("shrui", {"gridShiftRightUnsigned", true})
          .Default({});
  return helper.empty() ? nullptr : callHelper(helper, takesWidth);
}

Values IntegerLowering::lower() {
  using namespace arith;
  if (isa<MulSIExtendedOp, MulUIExtendedOp>(op))
    return {wrap("gridMul"),
            callHelper(isa<MulSIExtendedOp>(op) ? "gridMulHigh"
                                                : "gridMulHighUnsigned",
                       /*takesWidth=*/true)};
  if (isa<AddUIExtendedOp>(op)) {
    Value sum = wrap("gridAdd");
    return {sum, builder.apply("gridBelow", builder.getI1Type(),
                               {sum, operands[0]})};
  }
  Type target = op->getResult(0).getType();
  Value result =
      TypeSwitch<Operation *, Value>(op)
          .Case([&](AddIOp) {
            return lowerWrapping<emitc::AddOp>("gridAdd", &APInt::sadd_ov);
          })
          .Case([&](SubIOp) {
            return lowerWrapping<emitc::SubOp>("gridSub", &APInt::ssub_ov);
          })
          .Case([&](MulIOp) {
            return lowerWrapping<emitc::MulOp>("gridMul", &APInt::smul_ov);
          })
          .Case([&](DivSIOp) {
            return lowerDivision<emitc::DivOp>("gridQuotient");
          })
          .Case([&](RemSIOp) {
            return lowerDivision<emitc::RemOp>("gridRemainder");
          })
          .Case([&](AndIOp) {
            return lowerBitwise<emitc::LogicalAndOp, emitc::BitwiseAndOp>();
          })
          .Case([&](OrIOp) {
            return lowerBitwise<emitc::LogicalOrOp, emitc::BitwiseOrOp>();
          })
          .Case([&](XOrIOp) {
            return builder.combine<emitc::BitwiseXorOp>(operands[0],
                                                        operands[1]);
          })
          .Case([&](CmpIOp test) { return compare(test.getPredicate()); })
          .Case<ExtSIOp, TruncIOp, IndexCastOp, BitcastOp>(
              [&](auto) { return truncate(builder, getSigned(0), target); })
          .Case<ExtUIOp, IndexCastUIOp>([&](auto) {
            return truncate(builder, toUnsigned(builder, operands[0], type),
                            target);
          })
          .Default([&](auto) { return lowerByTable(); });
  return result ? Values{result} : Values();
}

Values lowerIntegerOp(CBuilder &builder, Operation *op, ValueRange operands,
                      const Ranges &ranges) {
  return IntegerLowering(builder, op, operands, ranges).lower();
}

} // namespace mlir::grid::target

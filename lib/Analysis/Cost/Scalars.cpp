//===- Scalars.cpp - Scalar ops as instructions ---------------------------===//

#include "Scalars.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Dialect/Word.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"

#include <bit>
#include <memory>

namespace mlir::grid::cost {

using Answer = std::optional<int64_t>;

bool isArithmetic(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  return dialect == "arith" || dialect == "math";
}

bool fitsSlot(Type type) {
  return type.isIntOrIndexOrFloat() && getWordWidth(type) >= 1 &&
         getWordWidth(type) <= 64;
}

bool isEvaluable(Operation *op) {
  return (isArithmetic(op) || isa<affine::AffineApplyOp, affine::AffineMinOp,
                                  affine::AffineMaxOp, PositionOp>(op)) &&
         llvm::all_of(op->getOperandTypes(), fitsSlot) &&
         llvm::all_of(op->getResultTypes(), fitsSlot);
}

std::optional<int64_t> countTrips(int64_t lower, int64_t upper, int64_t step) {
  if (upper <= lower)
    return 0;
  uint64_t span = static_cast<uint64_t>(upper) - static_cast<uint64_t>(lower);
  auto trips = static_cast<int64_t>(
      step == 1 ? span : llvm::divideCeil(span, static_cast<uint64_t>(step)));
  return trips < 0 ? std::nullopt : Answer(trips);
}

int64_t getBits(Attribute number) {
  if (auto real = dyn_cast<FloatAttr>(number))
    return real.getValue().bitcastToAPInt().getSExtValue();
  return cast<IntegerAttr>(number).getValue().getSExtValue();
}

static Attribute getNumber(Type type, int64_t bits) {
  APInt value(getWordWidth(type), bits, /*isSigned=*/true);
  if (auto real = dyn_cast<FloatType>(type))
    return FloatAttr::get(type, APFloat(real.getFloatSemantics(), value));
  return IntegerAttr::get(type, value);
}

Slot emitWrap(ControlBuilder &builder, Slot value, Type type) {
  if (getWordWidth(type) == 64)
    return value;
  return builder.compute(Opcode::Wrap, value,
                         builder.getConstant(getWordWidth(type)));
}

Slot emitZeroExtension(ControlBuilder &builder, Slot value, Type type) {
  if (getWordWidth(type) == 64)
    return value;
  Slot range = builder.getConstant(
      static_cast<int64_t>(~uint64_t{0} << getWordWidth(type)));
  return builder.compute(Opcode::Select,
                         builder.compute(Opcode::Less, value, kZero),
                         builder.compute(Opcode::Sub, value, range), value);
}

//===----------------------------------------------------------------------===//
// Affine expressions
//===----------------------------------------------------------------------===//

static Slot emitRemainder(ControlBuilder &builder, Slot a, Slot b,
                          Slot quotient) {
  return builder.compute(Opcode::Sub, a,
                         builder.compute(Opcode::Mul, quotient, b));
}

static Slot emitFloorDiv(ControlBuilder &builder, Operation *op, Slot a,
                         Slot b) {
  if (builder.getValue(b) > 0)
    return builder.compute(Opcode::FloorDiv, a, b);
  auto divide = [](ArrayRef<int64_t> x) {
    return x[1] > 0 ? Answer(llvm::divideFloorSigned(x[0], x[1])) : Answer();
  };
  return builder.apply(op, divide, {a, b}, /*isTotal=*/false);
}

static Slot emitAffine(ControlBuilder &builder, Operation *op, AffineExpr expr,
                       ArrayRef<Slot> operands, unsigned numDims) {
  if (auto number = dyn_cast<AffineConstantExpr>(expr))
    return builder.getConstant(number.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return operands[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return operands[numDims + symbol.getPosition()];

  auto binary = cast<AffineBinaryOpExpr>(expr);
  Slot a = emitAffine(builder, op, binary.getLHS(), operands, numDims);
  Slot b = emitAffine(builder, op, binary.getRHS(), operands, numDims);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return builder.compute(Opcode::Add, a, b);
  case AffineExprKind::Mul:
    return builder.compute(Opcode::Mul, a, b);
  case AffineExprKind::Mod:
    return emitRemainder(builder, a, b, emitFloorDiv(builder, op, a, b));
  case AffineExprKind::CeilDiv:
    return builder.compute(
        Opcode::Sub, kZero,
        emitFloorDiv(builder, op, builder.compute(Opcode::Sub, kZero, a), b));
  default:
    return emitFloorDiv(builder, op, a, b);
  }
}

Slot emitExtreme(ControlBuilder &builder, Operation *op, Opcode minOrMax,
                 AffineMap map, ArrayRef<Slot> operands) {
  auto emit = [&](AffineExpr expr) {
    return emitAffine(builder, op, expr, operands, map.getNumDims());
  };
  Slot extreme = emit(map.getResult(0));
  for (AffineExpr expr : map.getResults().drop_front())
    extreme = builder.compute(minOrMax, extreme, emit(expr));
  return extreme;
}

Slot emitConstraint(ControlBuilder &builder, Operation *op, IntegerSet set,
                    unsigned index, ArrayRef<Slot> operands) {
  Slot slack = emitAffine(builder, op, set.getConstraint(index), operands,
                          set.getNumDims());
  if (set.isEq(index))
    return builder.compute(Opcode::Equal, slack, kZero);
  return builder.compute(Opcode::Less, builder.getConstant(-1), slack);
}

//===----------------------------------------------------------------------===//
// Integer ops that are piecewise linear
//===----------------------------------------------------------------------===//

static Slot emitNot(ControlBuilder &builder, Slot condition) {
  return builder.compute(Opcode::Equal, condition, kZero);
}

static Slot emitUnsignedLess(ControlBuilder &builder, Slot a, Slot b) {
  Slot aIsHigh = builder.compute(Opcode::Less, a, kZero);
  Slot bIsHigh = builder.compute(Opcode::Less, b, kZero);
  return builder.compute(Opcode::Select,
                         builder.compute(Opcode::Equal, aIsHigh, bIsHigh),
                         builder.compute(Opcode::Less, a, b), bIsHigh);
}

static Slot emitComparison(ControlBuilder &builder,
                           arith::CmpIPredicate predicate, Slot a, Slot b) {
  using enum arith::CmpIPredicate;
  switch (predicate) {
  case eq:
    return builder.compute(Opcode::Equal, a, b);
  case slt:
    return builder.compute(Opcode::Less, a, b);
  case sgt:
    return builder.compute(Opcode::Less, b, a);
  case ult:
    return emitUnsignedLess(builder, a, b);
  case ugt:
    return emitUnsignedLess(builder, b, a);
  default:
    return emitNot(
        builder,
        emitComparison(builder, arith::invertPredicate(predicate), a, b));
  }
}

/// Emits a division, shift or mask by a positive constant `b`.
static std::optional<Slot> emitScaling(ControlBuilder &builder, Operation *op,
                                       Slot a, int64_t b) {
  Type type = op->getResult(0).getType();
  if (isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op)) {
    if (b + 1 >= getWordWidth(type))
      return std::nullopt;
    b = int64_t{1} << b;
  } else if (isa<arith::AndIOp>(op)) {
    if (llvm::AddOverflow(b, int64_t{1}, b) || !llvm::isPowerOf2_64(b))
      return std::nullopt;
  }
  Slot scale = builder.getConstant(b);
  auto floor = [&](Slot x) {
    return builder.compute(Opcode::FloorDiv, x, scale);
  };
  auto truncated = [&] {
    Slot raised = builder.compute(Opcode::Add, a, builder.getConstant(b - 1));
    return floor(builder.compute(
        Opcode::Select, builder.compute(Opcode::Less, a, kZero), raised, a));
  };
  auto unsignedQuotient = [&] {
    return builder.compute(Opcode::UnsignedDiv, a, scale,
                           builder.getConstant(getWordWidth(type)));
  };
  auto remainder = [&](Slot quotient) {
    return emitRemainder(builder, a, scale, quotient);
  };
  auto wrap = [&](Slot x) { return emitWrap(builder, x, type); };

  if (isa<arith::ShLIOp>(op))
    return wrap(builder.compute(Opcode::Mul, a, scale));
  if (isa<arith::FloorDivSIOp, arith::ShRSIOp>(op))
    return floor(a);
  if (isa<arith::AndIOp>(op))
    return remainder(floor(a));
  if (isa<arith::DivSIOp>(op))
    return truncated();
  if (isa<arith::RemSIOp>(op))
    return remainder(truncated());
  if (isa<arith::DivUIOp, arith::ShRUIOp>(op))
    return wrap(unsignedQuotient());
  if (isa<arith::RemUIOp>(op))
    return wrap(remainder(unsignedQuotient()));
  if (isa<arith::CeilDivSIOp>(op)) {
    Slot quotient = floor(a);
    return builder.compute(
        Opcode::Sub, quotient,
        builder.compute(Opcode::Less, kZero, remainder(quotient)));
  }
  return std::nullopt;
}

static std::optional<Slot> emitLinear(ControlBuilder &builder, Operation *op,
                                      Slot a, Slot b) {
  Type type = op->getResult(0).getType();
  auto wrapped = [&](Opcode opcode) {
    return emitWrap(builder, builder.compute(opcode, a, b), type);
  };
  auto select = [&](Slot condition, Slot x, Slot y) {
    return builder.compute(Opcode::Select, condition, x, y);
  };
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return emitComparison(builder, comparison.getPredicate(), a, b);
  if (isa<arith::AddIOp>(op))
    return wrapped(Opcode::Add);
  if (isa<arith::SubIOp>(op))
    return wrapped(Opcode::Sub);
  if (isa<arith::MulIOp>(op))
    return wrapped(Opcode::Mul);
  if (isa<arith::MinSIOp>(op))
    return builder.compute(Opcode::Min, a, b);
  if (isa<arith::MaxSIOp>(op))
    return builder.compute(Opcode::Max, a, b);
  if (isa<arith::MinUIOp>(op))
    return select(emitUnsignedLess(builder, a, b), a, b);
  if (isa<arith::MaxUIOp>(op))
    return select(emitUnsignedLess(builder, a, b), b, a);
  if (type.isInteger(1) && isa<arith::AndIOp>(op))
    return select(a, b, a);
  if (type.isInteger(1) && isa<arith::OrIOp>(op))
    return select(a, a, b);
  if (type.isInteger(1) && isa<arith::XOrIOp>(op))
    return select(a, emitNot(builder, b), b);
  if (Answer constant = builder.getValue(b); constant && *constant > 0)
    return emitScaling(builder, op, a, *constant);
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Other ops
//===----------------------------------------------------------------------===//

using IntegerFunction = APInt (*)(const APInt &, const APInt &);

/// The ops that trees use on every processor, for which folding is too slow.
static IntegerFunction getIntegerFunction(Operation *op) {
  using Int = const APInt &;
  if (isa<arith::AndIOp>(op))
    return [](Int a, Int b) { return a & b; };
  if (isa<arith::OrIOp>(op))
    return [](Int a, Int b) { return a | b; };
  if (isa<arith::XOrIOp>(op))
    return [](Int a, Int b) { return a ^ b; };
  if (isa<arith::ShLIOp>(op))
    return [](Int a, Int b) { return a.shl(b); };
  if (isa<arith::ShRSIOp>(op))
    return [](Int a, Int b) { return a.ashr(b); };
  if (isa<arith::ShRUIOp>(op))
    return [](Int a, Int b) { return a.lshr(b); };
  if (isa<arith::DivSIOp>(op))
    return [](Int a, Int b) { return a.sdiv(b); };
  if (isa<arith::DivUIOp>(op))
    return [](Int a, Int b) { return a.udiv(b); };
  if (isa<arith::RemSIOp>(op))
    return [](Int a, Int b) { return a.srem(b); };
  if (isa<arith::RemUIOp>(op))
    return [](Int a, Int b) { return a.urem(b); };
  return nullptr;
}

/// Evaluates `result` with the folder of its op.
static Apply::Function getFolder(OpResult result) {
  // A folder may look at the operands' definitions or rewrite its op, so it
  // gets a copy that stands alone.
  auto block = std::make_shared<Block>();
  Operation *copy = result.getOwner()->clone();
  block->push_back(copy);
  for (OpOperand &operand : copy->getOpOperands())
    operand.set(block->addArgument(operand.get().getType(), copy->getLoc()));

  return [block, index = result.getResultNumber()](
             ArrayRef<int64_t> operands) -> Answer {
    SmallVector<Attribute> numbers;
    for (auto [type, bits] : llvm::zip(block->getArgumentTypes(), operands))
      numbers.push_back(getNumber(type, bits));
    SmallVector<OpFoldResult> results;
    if (failed(block->front().fold(numbers, results)) || results.empty())
      return std::nullopt;
    if (auto value = dyn_cast<Value>(results[index]))
      return operands[cast<BlockArgument>(value).getArgNumber()];
    auto number = cast<Attribute>(results[index]);
    return isa<IntegerAttr, FloatAttr>(number) ? getBits(number) : Answer();
  };
}

static Slot emitArithmetic(ControlBuilder &builder, OpResult result,
                           ArrayRef<Slot> operands) {
  Operation *op = result.getOwner();
  if (operands.size() == 2)
    if (std::optional<Slot> slot =
            emitLinear(builder, op, operands[0], operands[1]))
      return *slot;
  IntegerFunction function = getIntegerFunction(op);
  if (!function)
    return builder.apply(op, getFolder(result), operands, /*isTotal=*/false);

  bool divides =
      isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp>(op);
  auto evaluate = [function, divides, width = getWordWidth(result.getType())](
                      ArrayRef<int64_t> x) -> Answer {
    if (divides && x[1] == 0)
      return std::nullopt;
    return function(APInt(width, x[0], /*isSigned=*/true),
                    APInt(width, x[1], /*isSigned=*/true))
        .getSExtValue();
  };
  return builder.apply(op, evaluate, operands, /*isTotal=*/!divides);
}

static Slot emitPosition(ControlBuilder &builder, PositionOp op,
                         ArrayRef<Slot> operands) {
  auto find = [grid = getMachine(op).getGeometry(),
               curve = op.getCurve()](ArrayRef<int64_t> x) -> Answer {
    Point point{x[0], x[1]};
    return grid.contains(point) ? grid.positionOf(curve, point) : -1;
  };
  return builder.apply(op, find, operands, /*isTotal=*/true);
}

Slot emitScalar(ControlBuilder &builder, OpResult result,
                ArrayRef<Slot> operands) {
  Type type = result.getType();
  return TypeSwitch<Operation *, Slot>(result.getOwner())
      .Case([&](arith::ConstantOp op) {
        return builder.getConstant(getBits(op.getValue()));
      })
      .Case<affine::AffineApplyOp, affine::AffineMinOp>([&](auto op) {
        return emitExtreme(builder, op, Opcode::Min, op.getMap(), operands);
      })
      .Case([&](affine::AffineMaxOp op) {
        return emitExtreme(builder, op, Opcode::Max, op.getMap(), operands);
      })
      .Case([&](PositionOp op) { return emitPosition(builder, op, operands); })
      .Case([&](arith::SelectOp) {
        return builder.compute(Opcode::Select, operands[0], operands[1],
                               operands[2]);
      })
      .Case<arith::ExtSIOp, arith::TruncIOp, arith::IndexCastOp>(
          [&](auto) { return emitWrap(builder, operands[0], type); })
      .Case<arith::ExtUIOp, arith::IndexCastUIOp>([&](auto op) {
        return emitWrap(
            builder,
            emitZeroExtension(builder, operands[0], op.getIn().getType()),
            type);
      })
      .Default([&](Operation *) {
        return emitArithmetic(builder, result, operands);
      });
}

} // namespace mlir::grid::cost

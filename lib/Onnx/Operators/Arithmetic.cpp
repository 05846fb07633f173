//===- Arithmetic.cpp - Arithmetic and logic, word by word ----------------===//

#include "Operators.h"

#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::grid::importer {

template <auto Body>
static Results unary(Node &node) {
  return {node.map(node[0], [](Words x) { return Body(x[0]); })};
}

template <typename Op>
static Results function(Node &node) {
  return {node.map(node[0], [](Words x) { return x[0].apply<Op>(); })};
}

/// Combines all inputs, from the left.
static Tensor combineAll(Node &node, function_ref<Word(Word, Word)> body) {
  Tensor result = node[0];
  node.requireAlike(node.inputs);
  for (const Tensor &next : llvm::drop_begin(node.inputs))
    if (node.require(!!next, "an input is missing"))
      result =
          node.map({result, next}, [&](Words x) { return body(x[0], x[1]); });
  return result;
}

template <auto Body>
static Results binary(Node &node) {
  return {combineAll(node, Body)};
}

template <typename Op>
static Results bitwise(Node &node) {
  return {combineAll(node, [](Word a, Word b) { return a.apply<Op>(b); })};
}

static Word add(Word a, Word b) { return a + b; }

static Word absolute(Word x) {
  if (x.isFloat())
    return x.apply<math::AbsFOp>();
  return x.isUnsigned() ? x : x.apply<math::AbsIOp>();
}

static Word sign(Word x) {
  Word negative = (x < 0).select(x.like(-1), x);
  return (x > 0).select(x.like(1), negative);
}

static Results importMean(Node &node) {
  auto count = static_cast<double>(node.inputs.size());
  return {
      node.map(combineAll(node, add), [&](Words x) { return x[0] / count; })};
}

static Results importMod(Node &node) {
  bool truncates = node.getInt("fmod", 0) != 0;
  return {combineAll(node, [&](Word a, Word b) {
    Word rest = a.combine<arith::RemFOp, arith::RemSIOp, arith::RemUIOp>(b);
    if (truncates || a.isUnsigned())
      return rest;
    Word isNegative = b < 0;
    Word isAbove = rest > 0;
    Word hasOtherSign = isNegative.select(isAbove, rest < 0);
    return hasOtherSign.select(rest + b, rest);
  })};
}

static Results importPow(Node &node) {
  Tensor exponent = node[1];
  double known = 0;
  if (exponent.isSplat() && exponent.getSize() == 1)
    known = node.getFloats("", 1).front();
  return {node.map({node[0], exponent}, [&](Words x) {
    if (known == 2 || known == 3) {
      Word square = x[0] * x[0];
      return known == 2 ? square : square * x[0];
    }
    if (x[0].isFloat())
      return x[0].apply<math::PowFOp>(x[1].to(x[0].type));
    if (!x[1].isFloat())
      return x[0].apply<math::IPowIOp>(x[1].to(x[0].type));
    Type wide = Float64Type::get(node.getContext());
    Word base = x[0].to(wide);
    return base.apply<math::PowFOp>(x[1].to(wide)).to(x[0].type);
  })};
}

static Results importIsInf(Node &node) {
  bool findsLow = node.getInt("detect_negative", 1) != 0;
  bool findsHigh = node.getInt("detect_positive", 1) != 0;
  return {node.map(node[0], [&](Words x) {
    Word isLow = x[0].equals(findsLow ? -kInfinity : NAN);
    return isLow.apply<arith::OrIOp>(x[0].equals(findsHigh ? kInfinity : NAN));
  })};
}

static Results importWhere(Node &node) {
  node.requireAlike({node[1], node[2]});
  return {node.map({node[0], node[1], node[2]},
                   [](Words x) { return x[0].select(x[1], x[2]); })};
}

/// These bear only on floats of 8 bits.
static void ignoreRounding(Node &node) {
  node.has("saturate");
  node.has("round_mode");
}

static Results importCast(Node &node) {
  ignoreRounding(node);
  return {node.convert(node[0], node.getElement("to", nullptr))};
}

static Results importCastLike(Node &node) {
  ignoreRounding(node);
  return {node.convert(node[0], node[1].element)};
}

ArrayRef<Operator> getArithmetic() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"Abs", 1, unary<absolute>},
      {"Acos", 1, function<math::AcosOp>},
      {"Add", 2, binary<add>},
      {"And", 2, bitwise<arith::AndIOp>},
      {"Asin", 1, function<math::AsinOp>},
      {"Atan", 1, function<math::AtanOp>},
      {"BitwiseAnd", 2, bitwise<arith::AndIOp>},
      {"BitwiseOr", 2, bitwise<arith::OrIOp>},
      {"BitwiseXor", 2, bitwise<arith::XOrIOp>},
      {"Cast", 1, importCast},
      {"CastLike", 2, importCastLike},
      {"Ceil", 1, function<math::CeilOp>},
      {"Cos", 1, function<math::CosOp>},
      {"Cosh", 1, function<math::CoshOp>},
      {"Div", 2, binary<[](Word a, Word b) { return a / b; }>},
      {"Equal", 2, binary<[](Word a, Word b) { return a.equals(b); }>},
      {"Erf", 1, function<math::ErfOp>},
      {"Exp", 1, function<math::ExpOp>},
      {"Floor", 1, function<math::FloorOp>},
      {"Greater", 2, binary<[](Word a, Word b) { return a > b; }>},
      {"GreaterOrEqual", 2, binary<[](Word a, Word b) { return a >= b; }>},
      {"IsInf", 1, importIsInf},
      {"IsNaN", 1, unary<[](Word x) { return x.differs(x); }>},
      {"Less", 2, binary<[](Word a, Word b) { return a < b; }>},
      {"LessOrEqual", 2, binary<[](Word a, Word b) { return a <= b; }>},
      {"Log", 1, function<math::LogOp>},
      {"Max", 1, binary<[](Word a, Word b) { return a.max(b); }>},
      {"Mean", 1, importMean},
      {"Min", 1, binary<[](Word a, Word b) { return a.min(b); }>},
      {"Mod", 2, importMod},
      {"Mul", 2, binary<[](Word a, Word b) { return a * b; }>},
      {"Neg", 1, unary<[](Word x) { return -x; }>},
      {"Not", 1, unary<[](Word x) { return x.equals(0); }>},
      {"Or", 2, bitwise<arith::OrIOp>},
      {"Pow", 2, importPow},
      {"Reciprocal", 1, unary<[](Word x) { return x.like(1) / x; }>},
      {"Round", 1, function<math::RoundEvenOp>},
      {"Sign", 1, unary<sign>},
      {"Sin", 1, function<math::SinOp>},
      {"Sinh", 1, function<math::SinhOp>},
      {"Sqrt", 1, function<math::SqrtOp>},
      {"Sub", 2, binary<[](Word a, Word b) { return a - b; }>},
      {"Sum", 1, binary<add>},
      {"Tan", 1, function<math::TanOp>},
      {"Tanh", 1, function<math::TanhOp>},
      {"Where", 3, importWhere},
      {"Xor", 2, bitwise<arith::XOrIOp>},
  });
  return kAll;
}

} // namespace mlir::grid::importer

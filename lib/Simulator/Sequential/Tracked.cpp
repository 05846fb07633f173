//===- Tracked.cpp - Floats that carry a bound on their error -------------===//

#include "Tracked.h"

#include "../Arithmetic/Floats.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include <cmath>
#include <cstring>

namespace mlir::grid {

using enum arith::CmpFPredicate;

namespace {
enum class Lane : uint8_t { Value, Error, Mass, Terms };
} // namespace

static constexpr int64_t kNumLanes = 4;
static constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The most, relative to a value, by which one rounding to `type` on the grid
/// and one to f64 here can make the two runs differ.
static double getRounding(FloatType type) {
  return std::ldexp(1, -static_cast<int>(type.getFPMantissaWidth())) + 0x1p-53;
}

static double getLargest(FloatType type) {
  return APFloat::getLargest(type.getFloatSemantics()).convertToDouble();
}

VectorType getTrackedType(MLIRContext *context) {
  return VectorType::get(kNumLanes, Float64Type::get(context));
}

Value negateTracked(Code &code, Value tracked) {
  Value signs = arith::ConstantOp::create(
      code.builder,
      DenseFPElementsAttr::get(cast<VectorType>(tracked.getType()),
                               ArrayRef<double>{-1, 1, 1, 1}));
  return arith::MulFOp::create(code.builder, tracked, signs);
}

// `readIntervals` turns a sum into an interval on the host, and `Ball::of` in
// generated code. A mass past the type's largest number may overflow in some
// order.
std::vector<Enclosure::Word> readIntervals(const HostArray &words,
                                           FloatType type, SumError rule) {
  double rounding = getRounding(type);
  double largest = getLargest(type);
  std::vector<Enclosure::Word> intervals(words.getNumWords() / kNumLanes);
  for (auto [index, interval] : llvm::enumerate(intervals)) {
    std::array<double, kNumLanes> lanes{};
    std::memcpy(lanes.data(), &words.bytes[index * sizeof(lanes)],
                sizeof(lanes));
    auto [value, error, mass, terms] = lanes;
    double own = (terms - 1) * rounding * mass;
    if (rule == SumError::BelowOneTerm && mass / (2 * terms) < own)
      own = mass / (2 * terms);
    interval = {value, mass <= largest ? error + own : kInfinity};
  }
  return intervals;
}

Ball Ball::of(Code &code, Value real, FloatType type, SumError rule) {
  Type wide = code.builder.getF64Type();
  if (isa<FloatType>(real.getType()))
    return {resize({code, real}, wide), 0};
  auto get = [&](Lane lane) {
    return code.make<LLVM::ExtractElementOp>(
        real, code.get(llvm::to_underlying(lane), code.builder.getI32Type()));
  };
  Num value = get(Lane::Value);
  Num mass = get(Lane::Mass);
  Num infinity = code.real(wide, kInfinity);
  Num terms = get(Lane::Terms);
  Num own = (terms - 1) * code.real(wide, getRounding(type)) * mass;
  if (rule == SumError::BelowOneTerm) {
    Num halfTerm = mass / (2 * terms);
    own = select(test(OLT, halfTerm, own), halfTerm, own);
  }
  Num radius = get(Lane::Error) + own;
  // An infinite term, such as a mask, makes its sum infinite in every order.
  return {value,
          select(test(OLE, mass, code.real(wide, getLargest(type))), radius,
                 select(test(OEQ, abs(value), infinity), code.real(wide, 0),
                        infinity))};
}

Num Ball::getRadius() const {
  Code &code = *center.getCode();
  return {code, code.get(radius, center.getType())};
}

Value Ball::pack() const {
  Code &code = *center.getCode();
  Value packed = LLVM::PoisonOp::create(
      code.builder, getTrackedType(code.builder.getContext()));
  std::array<Num, kNumLanes> lanes = {
      center, radius, isExact() ? abs(center) : abs(center) + radius, 1};
  for (auto [lane, number] : llvm::enumerate(lanes))
    packed = LLVM::InsertElementOp::create(
        code.builder, packed, code.get(number, center.getType()),
        code.get(static_cast<int64_t>(lane), code.builder.getI32Type()));
  return packed;
}

/// The larger, or a NaN if either is one.
static Num getLarger(Num a, Num b) {
  return a.getCode()->make<arith::MaximumFOp>(a.getValue(), b.getValue());
}

/// By how many roundings the result of `op` may be off.
static int countRoundings(Operation *op) {
  if (isa<arith::NegFOp, arith::ExtFOp, arith::MaximumFOp, arith::MinimumFOp,
          arith::MaxNumFOp, arith::MinNumFOp, math::AbsFOp, math::CopySignOp,
          math::ClampFOp, math::CeilOp, math::FloorOp, math::RoundOp,
          math::RoundEvenOp, math::TruncOp>(op))
    return 0;
  if (isa<arith::MulFOp, arith::DivFOp, math::FmaOp, math::SqrtOp>(op))
    return 1;
  // A directed rounding is two, and the C library is within a few ulps.
  return isa<arith::ArithDialect>(op->getDialect()) ? 2 : 16;
}

/// Emits `op` in f64, with `reals` in place of its float operands.
static Nums evaluate(Code &code, Operation *op, ArrayRef<Num> reals) {
  if (isa<arith::ExtFOp, arith::TruncFOp>(op))
    return {reals.front()};
  Operation *copy = code.builder.clone(*op);
  for (auto [operand, real] : llvm::zip_equal(copy->getOpOperands(), reals))
    if (real.getValue())
      operand.set(real.getValue());
  Nums results;
  for (Value result : copy->getResults()) {
    result.setType(code.builder.getF64Type());
    results.emplace_back(code, result);
  }
  return results;
}

/// How far the results of `op` move between the center and the corners of the
/// box of its operands. That bounds a function which is monotonic in each.
static Nums measureCorners(Code &code, Operation *op,
                           ArrayRef<std::optional<Ball>> operands,
                           ArrayRef<Num> centers, ArrayRef<Num> results) {
  SmallVector<Nums> corners = {Nums(centers)};
  for (auto [k, operand] : llvm::enumerate(operands)) {
    if (!operand || operand->isExact())
      continue;
    for (size_t corner : llvm::seq(corners.size())) {
      corners.push_back(Nums(corners[corner]));
      corners[corner][k] = operand->center - operand->radius;
      corners.back()[k] = operand->center + operand->radius;
    }
  }
  Nums distances(results.size(), code.real(code.builder.getF64Type(), 0));
  for (const Nums &corner : corners) {
    Nums moved = evaluate(code, op, corner);
    for (auto [distance, a, b] : llvm::zip_equal(distances, results, moved))
      distance = getLarger(distance, abs(a - b));
  }
  return distances;
}

/// Grows `radius` for the ops that may turn or jump between two corners.
static Num coverInterior(Code &code, Operation *op,
                         ArrayRef<std::optional<Ball>> operands, Num result,
                         Num radius) {
  auto unboundedIf = [&](Num condition) {
    return select(condition, code.real(radius.getType(), kInfinity), radius);
  };
  auto holdsZero = [](const Ball &ball) {
    return test(OGT, ball.getRadius(), abs(ball.center));
  };
  if (isa<arith::DivFOp>(op))
    return unboundedIf(holdsZero(*operands[1]));
  if (isa<math::PowFOp, math::FPowIOp, LLVM::PowOp>(op))
    return unboundedIf(holdsZero(*operands[0]));
  if (isa<arith::RemFOp, math::TanOp>(op))
    return unboundedIf(test(OGT, radius, abs(result)));
  if (isa<math::SinOp, math::CosOp, math::SincosOp, LLVM::SinOp, LLVM::CosOp>(
          op))
    return operands[0]->getRadius();
  return radius;
}

/// What the errors of two factors add to their product. The corners would give
/// the same, but take four times as long in the commonest of loops.
static Num measureProduct(const Ball &a, const Ball &b) {
  if (a.isExact())
    return abs(a.center) * b.getRadius();
  if (b.isExact())
    return abs(b.center) * a.radius;
  return abs(a.center) * b.radius + (abs(b.center) + b.radius) * a.radius;
}

SmallVector<Ball, 2> propagate(Code &code, Operation *op,
                               ArrayRef<std::optional<Ball>> operands,
                               FloatType type) {
  Nums centers;
  for (const std::optional<Ball> &operand : operands)
    centers.push_back(operand ? operand->center : Num());
  Nums results = evaluate(code, op, centers);
  Nums moved = isa<arith::MulFOp>(op)
                   ? Nums{measureProduct(*operands[0], *operands[1])}
                   : measureCorners(code, op, operands, centers, results);

  Type wide = code.builder.getF64Type();
  // Below the least normal number, a rounding no longer shrinks with its value.
  // Flooring the value keeps subnormals, which are slow, out of the sum.
  Num least = code.real(
      wide, std::max(APFloat::getSmallestNormalized(type.getFloatSemantics())
                         .convertToDouble(),
                     0x1p-900));
  SmallVector<Ball, 2> balls;
  for (auto [result, distance] : llvm::zip_equal(results, moved)) {
    Num radius = coverInterior(code, op, operands, result, distance);
    if (int roundings = countRoundings(op))
      radius = radius + code.real(wide, roundings * getRounding(type)) *
                            (abs(result) + radius + least);
    balls.push_back({result, radius});
  }
  return balls;
}

Num areClose(const Ball &a, const Ball &b) {
  Num radii = a.getRadius() + b.getRadius();
  return test(UNE, radii, 0) & test(ULE, abs(a.center - b.center), radii);
}

Ball getHull(const Ball &chosen, const Ball &other) {
  return {chosen.center,
          getLarger(chosen.getRadius(),
                    abs(chosen.center - other.center) + other.getRadius())};
}

} // namespace mlir::grid

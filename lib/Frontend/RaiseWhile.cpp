//===- RaiseWhile.cpp - Raising while loops that count --------------------===//
//
// Upstream's uplifting takes only `<` on a counter that rises, at the top of
// the loop, and does not ask whether the counter wraps around.
//
//===----------------------------------------------------------------------===//

#include "Raiser.h"

namespace mlir::grid::frontend {

namespace {
/// A value that a loop carries, plus a constant.
struct Shifted {
  unsigned position;
  int64_t offset;
};
} // namespace

static std::optional<Shifted> trace(scf::WhileOp op, Value value) {
  int64_t offset = 0;
  while (value.getParentRegion()->getParentOp() == op) {
    if (auto argument = dyn_cast<BlockArgument>(value)) {
      if (argument.getOwner() == op.getBeforeBody())
        return Shifted{argument.getArgNumber(), offset};
      value = op.getConditionOp().getArgs()[argument.getArgNumber()];
      continue;
    }
    Operation *sum = value.getDefiningOp();
    if (!isa<arith::AddIOp, arith::SubIOp>(sum))
      break;
    std::optional<int64_t> amount = getConstantIntValue(sum->getOperand(1));
    if (!amount || !llvm::isInt<32>(*amount))
      break;
    offset += isa<arith::AddIOp>(sum) ? *amount : -*amount;
    value = sum->getOperand(0);
  }
  return std::nullopt;
}

/// The constant that each iteration adds to the value at `position`, if any.
static std::optional<int64_t> getStep(scf::WhileOp op, unsigned position) {
  std::optional<Shifted> next = trace(op, op.getYieldOp().getOperand(position));
  if (!next || next->position != position)
    return std::nullopt;
  return next->offset;
}

Value Raiser::advance(Location loc, Value start, int64_t step, Value count) {
  Value gain =
      emitter.apply(loc, getAffineDimExpr(0, loc.getContext()) * step, count);
  return emitter.create<arith::AddIOp>(
      loc, start, emitter.castIndex(loc, gain, start.getType()));
}

Value Raiser::countTrips(scf::WhileOp op) {
  using enum arith::CmpIPredicate;
  auto test = op.getConditionOp().getCondition().getDefiningOp<arith::CmpIOp>();
  if (!test || !llvm::is_contained({slt, sle, sgt, sge}, test.getPredicate()))
    return {};
  bool rises = llvm::is_contained({slt, sle}, test.getPredicate());
  Value limit = test.getRhs();
  std::optional<Shifted> counter = trace(op, test.getLhs());
  if (!counter) {
    rises = !rises;
    limit = test.getLhs();
    counter = trace(op, test.getRhs());
  }
  int64_t step = counter ? getStep(op, counter->position).value_or(0) : 0;
  if (step == 0 || (step > 0) != rises || limit.getType().isInteger(1))
    return {};

  Location loc = op.getLoc();
  TypedAttr literal;
  if (matchPattern(limit, m_Constant(&literal)))
    limit = emitter.getLiteral(loc, literal);
  else if (op.isDefinedOutsideOfLoop(limit))
    limit = get(limit);
  else
    return {};
  Value first = advance(loc, get(op.getInits()[counter->position]),
                        counter->offset, emitter.getIndex(loc, 1));
  if (!emitter.isAffine(first) || !emitter.isAffine(limit))
    return {};

  AffineExpr from;
  AffineExpr to;
  bindDims(op.getContext(), from, to);
  AffineExpr distance = rises ? to - from : from - to;
  if (llvm::is_contained({sle, sge}, test.getPredicate()))
    distance = distance + 1;
  Type index = IndexType::get(op.getContext());
  Value start = emitter.castIndex(loc, first, index);
  Value trips = emitter.create<arith::MaxSIOp>(
      loc,
      emitter.apply(loc, distance.ceilDiv(std::abs(step)),
                    {start, emitter.castIndex(loc, limit, index)}),
      emitter.getIndex(loc, 0));

  // The counter must not wrap around before it passes the limit. Complementing
  // one that falls turns its least value into the greatest.
  AffineExpr last = from + to * step;
  Value farthest = emitter.apply(loc, rises ? last : -last - 1, {start, trips});
  Type type = limit.getType();
  bool fits =
      emitter.isAffine(farthest) &&
      (type.isIndex() || emitter.getHighest(farthest) <=
                             llvm::maxIntN(type.getIntOrFloatBitWidth()));
  return fits ? trips : Value();
}

LogicalResult Raiser::raiseCounted(scf::WhileOp op, Value trips) {
  Location loc = op.getLoc();
  SmallVector<std::optional<int64_t>> steps;
  for (auto [position, initial] : llvm::enumerate(op.getInits()))
    steps.push_back(emitter.isAffine(get(initial)) ? getStep(op, position)
                                                   : std::nullopt);
  auto dropCounters = [&](ValueRange values) {
    Values others;
    for (auto [value, step] : llvm::zip_equal(values, steps))
      if (!step)
        others.push_back(value);
    return others;
  };
  // Runs the first region after `count` iterations, and passes its values on.
  auto raiseTest = [&](Value count, ValueRange carried, ValueRange targets) {
    bind(dropCounters(op.getBeforeArguments()), carried);
    for (auto [argument, initial, step] :
         llvm::zip_equal(op.getBeforeArguments(), op.getInits(), steps))
      if (step)
        scalars[argument] = advance(loc, get(initial), *step, count);
    FailureOr<Values> passed = raiseNested(*op.getBeforeBody());
    if (succeeded(passed))
      bind(targets, ValueRange(*passed).drop_front());
    return LogicalResult(passed);
  };

  auto body = [&](Value count, ValueRange carried) -> FailureOr<Values> {
    if (failed(raiseTest(count, carried, op.getAfterArguments())))
      return failure();
    FailureOr<Values> next = raiseNested(*op.getAfterBody());
    if (failed(next))
      return failure();
    return dropCounters(*next);
  };
  FailureOr<Values> last = emitter.emitFor(
      loc, {{emitter.getIndex(loc, 0)}, {trips}, emitter.getIndex(loc, 1)},
      dropCounters(get(op.getInits())), body);
  return failed(last) ? failure() : raiseTest(trips, *last, op.getResults());
}

} // namespace mlir::grid::frontend

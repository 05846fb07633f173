//===- RaiseControl.cpp - Raising loops and conditions --------------------===//

#include "Limits.h"
#include "Plain.h"
#include "Raiser.h"
#include "gridloom/Dialect/Limits.h"

namespace mlir::grid::frontend {

/// Nested conditions multiply their cases, each of which copies the code.
static constexpr unsigned kMaxCopies = 256;

static SmallVector<Type> getScalarTypes(TypeRange types) {
  return llvm::filter_to_vector(types, std::not_fn(llvm::IsaPred<MemRefType>));
}

static LogicalResult refuseArrays(Operation *op) {
  return emitError(op->getLoc(), "cannot tell which array this '")
         << op->getName()
         << "' passes on; use one array throughout, and copy into it";
}

static bool passesArrays(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>) ||
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<MemRefType>);
}

void Raiser::forgetCells(Operation *op) {
  if (cells.empty())
    return;
  op->walk([&](Operation *nested) {
    if (isStore(nested))
      if (auto cell = cells.find(stripCasts(getAccessedArray(nested)));
          cell != cells.end())
        cell->second = Value();
  });
}

/// Raises a block that may run any number of times.
FailureOr<Values> Raiser::raiseNested(Block &block) {
  if (++copies[&block] > kMaxCopies)
    return emitError(block.getParentOp()->getLoc(), "expected conditions that "
                                                    "split into at most ")
           << kMaxCopies
           << " cases, but those around this code need more; simplify them";
  forgetCells(block.getParentOp());
  FailureOr<Values> results = raiseBlock(block);
  forgetCells(block.getParentOp());
  return results;
}

LogicalResult Raiser::raiseInline(Operation *op) {
  Block &block = op->getRegion(0).front();
  for (Operation &nested : block.without_terminator())
    if (failed(raise(&nested)))
      return failure();
  ValueRange yielded = block.getTerminator()->getOperands();
  bind(op->getResults(), get(yielded));
  for (auto [result, value] : llvm::zip_equal(op->getResults(), yielded))
    if (const View *view = getView(value))
      memrefs[result] = view;
  return success();
}

LogicalResult Raiser::raiseIf(Operation *op, Value condition) {
  // The view that each side gives for each result, if that side is reached.
  std::array<SmallVector<const View *>, 2> sides;
  auto raiseSide = [&](unsigned side) -> FailureOr<Values> {
    Region &region = op->getRegion(side);
    if (region.empty())
      return Values();
    FailureOr<Values> results = raiseNested(region.front());
    SmallVector<const View *> yielded =
        llvm::map_to_vector(region.front().getTerminator()->getOperands(),
                            [&](Value value) { return getView(value); });
    if (succeeded(results) && !sides[side].empty() && sides[side] != yielded)
      return refuseArrays(op);
    sides[side] = std::move(yielded);
    return results;
  };
  if (failed(bindResults(
          op->getResults(),
          emitter.emitIf(
              op->getLoc(), condition, getScalarTypes(op->getResultTypes()),
              [&] { return raiseSide(0); }, [&] { return raiseSide(1); }))))
    return failure();

  for (auto [result, onTrue, onFalse] :
       llvm::zip(op->getResults(), sides[sides[0].empty() ? 1 : 0],
                 sides[sides[1].empty() ? 0 : 1])) {
    if (!onTrue)
      continue;
    if (!views.isInScope(onTrue) || !views.isInScope(onFalse))
      return refuseArrays(op);
    memrefs[result] =
        views.getChoice(op->getLoc(), {condition, onTrue, onFalse});
  }
  return success();
}

LogicalResult Raiser::raise(affine::AffineIfOp op) {
  Location loc = op.getLoc();
  IntegerSet set = op.getIntegerSet();
  Values slacks =
      emitter.apply(loc,
                    AffineMap::get(set.getNumDims(), set.getNumSymbols(),
                                   set.getConstraints(), op.getContext()),
                    get(op.getOperands()));
  if (failed(emitter.checkGiven(loc, slacks, "this condition")))
    return failure();
  Values tests;
  for (auto [slack, isEquality] : llvm::zip_equal(slacks, set.getEqFlags()))
    tests.push_back(emitter.create<arith::CmpIOp>(
        loc, isEquality ? arith::CmpIPredicate::eq : arith::CmpIPredicate::sge,
        slack, emitter.getIndex(loc, 0)));
  return raiseIf(op, emitter.reduce<arith::AndIOp>(loc, tests));
}

FailureOr<Values> Raiser::raiseCases(scf::IndexSwitchOp op, unsigned first) {
  if (first == op.getNumCases())
    return raiseNested(op.getDefaultBlock());
  Value matches = emitter.create<arith::CmpIOp>(
      op.getLoc(), arith::CmpIPredicate::eq, get(op.getArg()),
      emitter.getIndex(op.getLoc(), op.getCases()[first]));
  return emitter.emitIf(
      op.getLoc(), matches, op.getResultTypes(),
      [&] { return raiseNested(op.getCaseBlock(first)); },
      [&] { return raiseCases(op, first + 1); });
}

LogicalResult Raiser::raise(scf::IndexSwitchOp op) {
  if (op.getNumCases() > kMaxNesting)
    return emitError(op.getLoc(), "expected at most ")
           << kMaxNesting << " cases, but found " << op.getNumCases()
           << "; look the values up in a table";
  if (passesArrays(op))
    return refuseArrays(op);
  return bindResults(op.getResults(), raiseCases(op, 0));
}

/// The constant that each iteration adds to a carried integer, if it does.
static std::optional<int64_t> getIncrement(Value carried, Value next) {
  Operation *op = next.getDefiningOp();
  if (!isa_and_present<arith::AddIOp, arith::SubIOp>(op) ||
      op->getOperand(0) != carried)
    return std::nullopt;
  std::optional<int64_t> amount = getConstantIntValue(op->getOperand(1));
  if (!amount || !llvm::isInt<32>(*amount))
    return std::nullopt;
  return isa<arith::AddIOp>(op) ? *amount : -*amount;
}

/// The position of the carried value that each iteration swaps with the one at
/// `index`.
static std::optional<unsigned> findSwapped(LoopLikeOpInterface loop,
                                           unsigned index) {
  auto carried = loop.getRegionIterArgs();
  ValueRange next = loop.getYieldedValues();
  unsigned other = llvm::find(carried, next[index]) - carried.begin();
  if (other == index || other == next.size() || next[other] != carried[index])
    return std::nullopt;
  return other;
}

/// Binds `target` to the value that the loop carries at `index` after `trips`
/// iterations, if that has a closed form: an invariant, a counter, or one of
/// two arrays that swap.
bool Raiser::bindClosedForm(LoopLikeOpInterface loop, unsigned index,
                            function_ref<Value()> trips, Value target) {
  Location loc = loop.getLoc();
  auto carried = loop.getRegionIterArgs();
  ValueRange next = loop.getYieldedValues();
  Value initial = loop.getInits()[index];
  AffineExpr count = getAffineDimExpr(0, loc.getContext());

  if (const View *view = getView(initial)) {
    if (std::optional<unsigned> other = findSwapped(loop, index)) {
      Value even = emitter.create<arith::CmpIOp>(
          loc, arith::CmpIPredicate::eq, emitter.apply(loc, count % 2, trips()),
          emitter.getIndex(loc, 0));
      view =
          views.getChoice(loc, {even, view, getView(loop.getInits()[*other])});
    }
    memrefs[target] = view;
    return true;
  }
  Value start = get(initial);
  if (next[index] == carried[index]) {
    scalars[target] = start;
    return true;
  }
  std::optional<int64_t> increment = getIncrement(carried[index], next[index]);
  if (!increment || !emitter.isAffine(start))
    return false;
  scalars[target] = advance(loc, start, *increment, trips());
  return true;
}

/// Copies the location, and so the name, of a source loop's variable to the new
/// loop, in whose body the builder must be. An unrolled loop has no variable.
void Raiser::copyVariableName(Value variable) {
  if (!primitiveHolders.contains(variable.getParentBlock()->getParentOp()))
    emitter.getBuilder().getInsertionBlock()->getArgument(0).setLoc(
        variable.getLoc());
}

/// A primitive cannot be inside a loop, so a loop that holds one is unrolled.
FailureOr<Values> Raiser::emitLoop(Operation *loop,
                                   const AffineBuilder::Bounds &bounds,
                                   Values carried, Iteration body) {
  Location loc = loop->getLoc();
  if (!primitiveHolders.contains(loop))
    return emitter.emitFor(loc, bounds, carried, body);
  std::optional<int64_t> lower =
      getConstantIntValue(emitter.reduce<arith::MaxSIOp>(loc, bounds.lower));
  std::optional<int64_t> upper =
      getConstantIntValue(emitter.reduce<arith::MinSIOp>(loc, bounds.upper));
  int64_t step = getConstantIntValue(bounds.step).value_or(0);
  if (!lower || !upper || step < 1)
    return emitError(loc, "expected a loop around a sort, a selection, an FFT "
                          "or a collective to have bounds that are known; "
                          "pass any sizes with --arg");
  for (int64_t at = *lower; at < *upper;) {
    if (++numUnrolled > kMaxUnrolled)
      return emitError(loc, "expected at most ")
             << kMaxUnrolled
             << " iterations of the loops around sorts, selections, FFTs and "
                "collectives, but found more; shorten the loops";
    copies.clear();
    FailureOr<Values> next = body(emitter.getIndex(loc, at), carried);
    if (failed(next))
      return failure();
    carried = std::move(*next);
    if (llvm::AddOverflow(at, step, at))
      break;
  }
  return carried;
}

LogicalResult Raiser::raiseFor(LoopLikeOpInterface loop,
                               const AffineBuilder::Bounds &bounds) {
  Location loc = loop.getLoc();
  Value variable = *loop.getSingleInductionVar();
  auto carried = loop.getRegionIterArgs();
  auto countUpTo = [&](ValueRange ends) {
    AffineExpr from;
    AffineExpr to;
    bindDims(loc.getContext(), from, to);
    return emitter.apply(
        loc, (to - from).ceilDiv(getAffineSymbolExpr(0, loc.getContext())),
        {emitter.reduce<arith::MaxSIOp>(loc, bounds.lower),
         emitter.reduce<arith::MinSIOp>(loc, ends)},
        bounds.step);
  };
  auto allTrips = [&] {
    return emitter.create<arith::MaxSIOp>(loc, countUpTo(bounds.upper),
                                          emitter.getIndex(loc, 0));
  };

  SmallVector<unsigned> open;
  for (unsigned index : llvm::seq(carried.size()))
    if (!bindClosedForm(loop, index, allTrips, loop->getResult(index)))
      open.push_back(index);
  auto pick = [&](ValueRange values) {
    return llvm::map_to_vector<4>(
        open, [&](unsigned index) { return values[index]; });
  };

  auto body = [&](Value at, ValueRange values) -> FailureOr<Values> {
    copyVariableName(variable);
    scalars[variable] = emitter.castIndex(loc, at, variable.getType());
    bind(pick(carried), values);
    for (auto [index, value] : llvm::enumerate(carried))
      bindClosedForm(loop, index, [&] { return countUpTo(at); }, value);
    if (failed(raiseNested(*variable.getParentBlock())))
      return failure();
    for (auto [index, next] : llvm::enumerate(loop.getYieldedValues()))
      if (getView(next) != getView(carried[index]) && !findSwapped(loop, index))
        return refuseArrays(loop);
    return get(pick(loop.getYieldedValues()));
  };
  return bindResults(pick(loop->getResults()),
                     emitLoop(loop, bounds, get(pick(loop.getInits())), body));
}

LogicalResult Raiser::raise(affine::AffineForOp op) {
  Location loc = op.getLoc();
  return raiseFor(op, {emitter.apply(loc, op.getLowerBoundMap(),
                                     get(op.getLowerBoundOperands())),
                       emitter.apply(loc, op.getUpperBoundMap(),
                                     get(op.getUpperBoundOperands())),
                       emitter.getIndex(loc, op.getStepAsInt())});
}

SmallVector<AffineBuilder::Bounds> Raiser::getBounds(LoopLikeOpInterface loop) {
  Location loc = loop.getLoc();
  SmallVector<AffineBuilder::Bounds> bounds;
  for (auto [lower, upper, step] :
       llvm::zip_equal(getIndices(loc, *loop.getLoopLowerBounds()),
                       getIndices(loc, *loop.getLoopUpperBounds()),
                       getIndices(loc, *loop.getLoopSteps())))
    bounds.push_back({{lower}, {upper}, step});
  return bounds;
}

LogicalResult Raiser::raise(scf::ForOp op) {
  if (!op.getUnsignedCmp())
    return raiseFor(op, getBounds(op).front());
  Location loc = op.getLoc();
  auto widen = [&](Value bound) {
    Type index = IndexType::get(op.getContext());
    if (bound.getType() != index)
      bound = emitter.create<arith::IndexCastUIOp>(loc, index, bound);
    return bound;
  };
  AffineBuilder::Bounds bounds{{widen(get(op.getLowerBound()))},
                               {widen(get(op.getUpperBound()))},
                               widen(get(op.getStep()))};
  for (Value bound : {bounds.lower[0], bounds.upper[0]})
    if (failed(raiseAssert(
            op,
            emitter.create<arith::CmpIOp>(loc, arith::CmpIPredicate::sge, bound,
                                          emitter.getIndex(loc, 0)),
            "the bounds of a loop must be below 2^63")))
      return failure();
  return raiseFor(op, bounds);
}

FailureOr<Values> Raiser::raiseParallel(Location loc, ValueRange variables,
                                        ArrayRef<AffineBuilder::Bounds> bounds,
                                        ValueRange totals, Reducer body) {
  if (variables.empty())
    return body(totals);
  return emitLoop(variables.front().getParentBlock()->getParentOp(),
                  bounds.front(), totals, [&](Value at, ValueRange carried) {
                    copyVariableName(variables.front());
                    scalars[variables.front()] = at;
                    return raiseParallel(loc, variables.drop_front(),
                                         bounds.drop_front(), carried, body);
                  });
}

LogicalResult Raiser::raise(affine::AffineParallelOp op) {
  Location loc = op.getLoc();
  OpBuilder &builder = emitter.getBuilder();
  SmallVector<AffineBuilder::Bounds> bounds;
  for (auto [dim, step] : llvm::enumerate(op.getSteps()))
    bounds.push_back({emitter.apply(loc, op.getLowerBoundMap(dim),
                                    get(op.getLowerBoundsOperands())),
                      emitter.apply(loc, op.getUpperBoundMap(dim),
                                    get(op.getUpperBoundsOperands())),
                      emitter.getIndex(loc, step)});

  SmallVector<arith::AtomicRMWKind> kinds;
  Values identities;
  for (auto [reduction, type] :
       llvm::zip_equal(op.getReductions(), op.getResultTypes())) {
    kinds.push_back(cast<arith::AtomicRMWKindAttr>(reduction).getValue());
    if (kinds.back() == arith::AtomicRMWKind::assign)
      return emitError(loc, "the reduction 'assign' has no order; store the "
                            "value instead");
    identities.push_back(emitter.getLiteral(
        loc, arith::getIdentityValueAttr(kinds.back(), type, builder, loc)));
  }
  auto body = [&](ValueRange totals) {
    FailureOr<Values> terms = raiseNested(*op.getBody());
    if (succeeded(terms))
      for (auto [kind, total, term] : llvm::zip_equal(kinds, totals, *terms))
        term = arith::getReductionOp(kind, builder, loc, total, term);
    return terms;
  };
  return bindResults(op.getResults(),
                     raiseParallel(loc, op.getIVs(), bounds, identities, body));
}

LogicalResult Raiser::raise(scf::ParallelOp op) {
  if (passesArrays(op))
    return refuseArrays(op);
  auto body = [&](ValueRange totals) -> FailureOr<Values> {
    FailureOr<Values> terms = raiseNested(*op.getBody());
    if (failed(terms))
      return failure();
    for (auto [combiner, total, term] : llvm::zip_equal(
             op.getBody()->getTerminator()->getRegions(), totals, *terms)) {
      bind(combiner.getArguments(), {total, term});
      FailureOr<Values> combined = raiseNested(combiner.front());
      if (failed(combined))
        return failure();
      term = combined->front();
    }
    return terms;
  };
  return bindResults(op.getResults(),
                     raiseParallel(op.getLoc(), op.getInductionVars(),
                                   getBounds(op), get(op.getInitVals()), body));
}

LogicalResult Raiser::raise(scf::ForallOp op) {
  return raiseParallel(op.getLoc(), op.getInductionVars(), getBounds(op), {},
                       [&](ValueRange) { return raiseNested(*op.getBody()); });
}

LogicalResult Raiser::raise(scf::WhileOp op) {
  if (Value trips = passesArrays(op) ? Value() : countTrips(op))
    return raiseCounted(op, trips);

  // Each carried array must be passed on unchanged, at the same position.
  auto bindArrays = [&](ValueRange from, ValueRange to) {
    for (auto [value, given] : llvm::zip_equal(from, to))
      if (const View *view = getView(given))
        memrefs[value] = view;
  };
  auto before = [&](ValueRange values) {
    bind(op.getBeforeArguments(), values);
    bindArrays(op.getBeforeArguments(), op.getInits());
    return raiseNested(*op.getBeforeBody());
  };
  auto after = [&](ValueRange values) -> FailureOr<Values> {
    for (Value passed : op.getConditionOp().getArgs())
      if (getView(passed) && !views.isInScope(getView(passed)))
        return refuseArrays(op);
    bind(op.getAfterArguments(), values);
    bindArrays(op.getAfterArguments(), op.getConditionOp().getArgs());
    bindArrays(op.getResults(), op.getConditionOp().getArgs());
    FailureOr<Values> next = raiseNested(*op.getAfterBody());
    auto stays = [&](Value initial, Value yielded) {
      return getView(initial) == getView(yielded);
    };
    if (succeeded(next) &&
        !llvm::equal(op.getInits(), op.getYieldOp().getResults(), stays))
      return refuseArrays(op);
    return next;
  };
  return bindResults(op.getResults(),
                     emitter.emitWhile(op.getLoc(), get(op.getInits()),
                                       getScalarTypes(op.getResultTypes()),
                                       before, after));
}

} // namespace mlir::grid::frontend

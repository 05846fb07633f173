//===- EmitControl.cpp - Building loops and conditions --------------------===//

#include "AffineBuilder.h"
#include "Limits.h"
#include "Plain.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::grid::frontend {

/// Replaces the contents of `block` by the code of `body`, and a terminator for
/// its results.
template <typename Terminator>
FailureOr<Values> AffineBuilder::fill(Location loc, Block *block, Body body) {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  if (nesting > kMaxNesting || ++numBlocks > kMaxOperations)
    return emitError(loc, "this code splits into more cases than can be "
                          "compiled; simplify its conditions and subscripts");
  block->clear();
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(block);
  FailureOr<Values> results = body();
  if (succeeded(results))
    Terminator::create(builder, loc, TypeRange(), *results);
  return results;
}

FailureOr<Values> AffineBuilder::branch(Location loc,
                                        ArrayRef<Conjunction> alternatives,
                                        TypeRange types, Body onTrue,
                                        Body onFalse) {
  alternatives = alternatives.drop_while(
      [&](const Conjunction &next) { return domain.excludes(next); });
  if (alternatives.empty())
    return onFalse();
  Conjunction test = llvm::filter_to_vector<2>(
      domain.simplify(alternatives.front()), [&](Constraint constraint) {
        return findAny(negate({constraint})) != Occurs::Never;
      });
  if (test.empty())
    return onTrue();

  IntegerSet set = getIntegerSet(test, domain.getDepth());
  Values operands;
  AffineMap map = compress(set.getConstraints(), operands);
  auto op = affine::AffineIfOp::create(
      builder, loc, types,
      IntegerSet::get(operands.size(), 0, map.getResults(), set.getEqFlags()),
      operands, /*withElseRegion=*/true);
  auto fillWhere = [&](const Disjunction &condition, Block *block, Body body) {
    domain.enterCondition(condition);
    FailureOr<Values> results = fill<affine::AffineYieldOp>(loc, block, body);
    domain.leaveCondition();
    return results;
  };
  FailureOr<Values> first = fillWhere({test}, op.getThenBlock(), onTrue);
  if (failed(first))
    return failure();
  FailureOr<Values> second = fillWhere(negate(test), op.getElseBlock(), [&] {
    return branch(loc, alternatives.drop_front(), types, onTrue, onFalse);
  });
  if (failed(second))
    return failure();
  for (auto [result, lhs, rhs] : llvm::zip(op.getResults(), *first, *second))
    formulas.set(result, formulas.select({test}, formulas.lookup(lhs),
                                         negate(test), formulas.lookup(rhs)));
  return Values(op.getResults());
}

FailureOr<Values> AffineBuilder::split(Location loc, ArrayRef<Formula> cases,
                                       ArrayRef<AffineExpr> chosen,
                                       TypeRange types, CaseBody body) {
  if (cases.empty())
    return body(chosen);
  const Piece &piece = cases.front().front();
  auto take = [&] {
    SmallVector<AffineExpr> longer(chosen);
    longer.push_back(piece.value);
    return split(loc, cases.drop_front(), longer, types, body);
  };
  if (cases.front().size() == 1)
    return take();
  return branch(loc, piece.guard, types, take, [&] {
    SmallVector<Formula> others(cases);
    others.front().erase(others.front().begin());
    return split(loc, others, chosen, types, body);
  });
}

FailureOr<Values> AffineBuilder::emitIf(Location loc, Value condition,
                                        TypeRange types, Body onTrue,
                                        Body onFalse) {
  if (isAffine(condition)) {
    // Each alternative gets a copy of its body, so test the side with fewer.
    Formula formula = formulas.lookup(condition);
    Disjunction holds = getCondition(formula, true);
    Disjunction fails = getCondition(formula, false);
    if (fails.size() < holds.size()) {
      std::swap(holds, fails);
      std::swap(onTrue, onFalse);
    }
    return branch(loc, holds, types, onTrue, onFalse);
  }
  auto op = scf::IfOp::create(builder, loc, types, condition,
                              /*withElseRegion=*/true);
  llvm::SaveAndRestore guarded(isGuarded, true);
  if (failed(fill<scf::YieldOp>(loc, op.thenBlock(), onTrue)) ||
      failed(fill<scf::YieldOp>(loc, op.elseBlock(), onFalse)))
    return failure();
  return Values(op.getResults());
}

FailureOr<Values> AffineBuilder::emitAffineFor(Location loc,
                                               ArrayRef<AffineExpr> lower,
                                               ArrayRef<AffineExpr> upper,
                                               ValueRange initial,
                                               LoopBody body) {
  Conjunction entered;
  for (AffineExpr start : lower)
    for (AffineExpr end : upper)
      entered.push_back({end - start - 1});
  if (domain.excludes(entered))
    return Values(initial);
  if (domain.getDepth() == kMaxLoopDepth)
    return emitError(loc, "expected loops nested at most ")
           << kMaxLoopDepth << " deep, but found more; merge some of them";

  Values lowerOperands;
  Values upperOperands;
  AffineMap lowerMap = compress(lower, lowerOperands);
  AffineMap upperMap = compress(upper, upperOperands);
  auto loop = affine::AffineForOp::create(builder, loc, lowerOperands, lowerMap,
                                          upperOperands, upperMap, 1, initial);
  Value variable = loop.getInductionVar();
  domain.enterLoop(lower, upper);
  formulas.set(variable, {{{}, builder.getAffineDimExpr(variables.size())}});
  variables.push_back(variable);
  FailureOr<Values> carried =
      fill<affine::AffineYieldOp>(loc, loop.getBody(), [&] {
        return body(variable, loop.getRegionIterArgs());
      });
  variables.pop_back();
  domain.leaveLoop();
  if (failed(carried))
    return failure();
  return Values(loop.getResults());
}

FailureOr<Values> AffineBuilder::emitUnitFor(Location loc, ValueRange lower,
                                             ValueRange upper,
                                             ValueRange initial,
                                             LoopBody body) {
  // A lower bound that is no maximum, or an upper bound that is no minimum,
  // needs a loop for each of its pieces.
  SmallVector<Formula> cases;
  auto add = [&](ValueRange bounds, bool minimum) {
    for (Value bound : bounds) {
      Formula formula = formulas.lookup(bound);
      SmallVector<AffineExpr> extrema = formulas.getExtrema(formula, minimum);
      if (extrema.empty())
        cases.push_back(formula);
      for (AffineExpr expr : extrema)
        cases.push_back({{{}, expr}});
    }
    return cases.size();
  };
  size_t numLower = add(lower, /*minimum=*/false);
  add(upper, /*minimum=*/true);
  return split(
      loc, cases, {}, initial.getTypes(), [&](ArrayRef<AffineExpr> bounds) {
        return emitAffineFor(loc, bounds.take_front(numLower),
                             bounds.drop_front(numLower), initial, body);
      });
}

FailureOr<Values> AffineBuilder::emitOpaqueFor(Location loc,
                                               const Bounds &bounds,
                                               ValueRange initial,
                                               LoopBody body) {
  Values operands = {reduce<arith::MaxSIOp>(loc, bounds.lower),
                     reduce<arith::MinSIOp>(loc, bounds.upper), bounds.step};
  if (failed(checkGiven(loc, operands, "a bound of this loop")))
    return failure();
  if (!getConstantIntValue(bounds.step))
    cf::AssertOp::create(builder, loc,
                         create<arith::CmpIOp>(loc, arith::CmpIPredicate::sgt,
                                               bounds.step, getIndex(loc, 0)),
                         "the step of a loop must be positive");
  auto loop = scf::ForOp::create(builder, loc, operands[0], operands[1],
                                 bounds.step, initial);
  markObstacle(loop, operands, "a loop's bound or step");
  llvm::SaveAndRestore guarded(isGuarded, true);
  if (failed(fill<scf::YieldOp>(loc, loop.getBody(), [&] {
        return body(loop.getInductionVar(), loop.getRegionIterArgs());
      })))
    return failure();
  return Values(loop.getResults());
}

FailureOr<Values> AffineBuilder::emitFor(Location loc, const Bounds &bounds,
                                         ValueRange initial, LoopBody body) {
  std::optional<int64_t> step = getConstantIntValue(bounds.step);
  if (step && *step < 1)
    return emitError(loc, "expected a positive step, but found ")
           << *step << "; count upward and negate the subscripts";
  auto affine = [&](Value bound) { return isAffine(bound); };
  if (!step || !llvm::all_of(bounds.lower, affine) ||
      !llvm::all_of(bounds.upper, affine))
    return emitOpaqueFor(loc, bounds, initial, body);
  if (*step == 1)
    return emitUnitFor(loc, bounds.lower, bounds.upper, initial, body);

  AffineExpr from;
  AffineExpr other;
  bindDims(builder.getContext(), from, other);
  Value start = reduce<arith::MaxSIOp>(loc, bounds.lower);
  Values counts = llvm::map_to_vector<4>(bounds.upper, [&](Value end) {
    return apply(loc, (other - from).ceilDiv(*step), {start, end});
  });
  if (!llvm::all_of(counts, affine))
    return emitOpaqueFor(loc, bounds, initial, body);
  return emitUnitFor(
      loc, getIndex(loc, 0), counts, initial,
      [&](Value count, ValueRange carried) {
        return body(apply(loc, from + other * *step, {start, count}), carried);
      });
}

FailureOr<Values> AffineBuilder::emitWhile(Location loc, ValueRange initial,
                                           TypeRange types, WhileBody before,
                                           WhileBody after) {
  auto loop = scf::WhileOp::create(builder, loc, types, initial,
                                   /*beforeBuilder=*/nullptr,
                                   /*afterBuilder=*/nullptr);
  loop->setAttr(kObstacleAttr,
                builder.getStringAttr("the number of a loop's iterations is "
                                      "known only when it runs"));
  llvm::SaveAndRestore guarded(isGuarded, true);
  if (failed(fill<scf::ConditionOp>(
          loc, loop.getBeforeBody(),
          [&] { return before(loop.getBeforeArguments()); })) ||
      failed(fill<scf::YieldOp>(loc, loop.getAfterBody(), [&] {
        return after(loop.getAfterArguments());
      })))
    return failure();
  return Values(loop.getResults());
}

} // namespace mlir::grid::frontend

//===- Tidy.cpp - Generated code as people would write it -----------------===//

#include "Tidy.h"
#include "Nests.h"
#include "Surroundings.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid {

using affine::AffineForOp;
using affine::AffineIfOp;

namespace {
/// Tidies one block. A copy of it tidies each block within.
class Tidier {
public:
  explicit Tidier(MLIRContext *context) : around(context) {}

  void tidy(Block &block);

private:
  std::optional<Exprs> express(AffineMap map, ValueRange operands) const {
    return around.getLoops().express(map, operands);
  }
  IntegerSet getCondition(AffineIfOp branch) const {
    return around.getLoops().express(branch.getIntegerSet(),
                                     branch.getOperands());
  }
  void setCondition(AffineIfOp branch, IntegerSet condition) const;
  template <typename Op>
  Value emitIndex(Op old, Exprs exprs);

  template <typename Op>
  void tidyIndex(Op op);
  template <typename Op>
  void tidyAccess(Op op) const;
  void tidyLoop(AffineForOp loop);
  bool replaceByCondition(AffineForOp loop, const Bounds &bounds);
  void tidyBranch(AffineIfOp branch) const;
  void tidyProcessors(ProcessorsOpInterface op) const;
  void tidySend(SendOp send) const;

  /// The op's kind, its name, and what it computes.
  using IndexKey = std::tuple<StringRef, StringRef, Exprs>;

  Surroundings around;
  /// The indices that are computed before this place.
  SmallVector<std::pair<IndexKey, Value>, 0> indices;
};
} // namespace

OpFoldResult withName(OpFoldResult index, const Twine &name) {
  if (auto value = dyn_cast<Value>(index); value && value.getDefiningOp())
    setGivenName(value, name);
  return index;
}

void nameBounds(const ProcessorBox &box) {
  for (auto [axis, lower, upper] :
       llvm::zip(getProcessorNames(box.lower.size()), box.lower, box.upper)) {
    withName(lower, "first_" + axis);
    withName(upper, "end_" + axis);
  }
}

static Exprs putNumbersLast(ArrayRef<AffineExpr> limits) {
  auto isNumber = llvm::IsaPred<AffineConstantExpr>;
  return join(llvm::filter_to_vector(limits, std::not_fn(isNumber)),
              llvm::filter_to_vector(limits, isNumber));
}

/// An op like `old` over `exprs`, or a value that is known to equal it.
template <typename Op>
Value Tidier::emitIndex(Op old, Exprs exprs) {
  OpBuilder builder(old);
  Location location = old.getLoc();
  auto [map, operands] = around.spell(exprs);
  if (map.isSingleConstant())
    return arith::ConstantIndexOp::create(builder, dropNames(location),
                                          map.getSingleConstantResult());
  if (map.getNumResults() == 1 && map.isIdentity())
    return operands.front();

  for (AffineExpr &expr : exprs)
    expr = around.reduce(expr);
  IndexKey key{Op::getOperationName(), getGivenName(old), exprs};
  for (const auto &[known, value] : indices)
    if (known == key)
      return value;
  return indices.emplace_back(key, Op::create(builder, location, map, operands))
      .second;
}

template <typename Op>
void Tidier::tidyIndex(Op op) {
  std::optional<Exprs> exprs = express(op.getMap(), op.getOperands());
  if (!exprs || op.use_empty())
    return;
  // The size of a send pairs all its bounds, of which some pairs never decide.
  if (Exprs deciding = *exprs; deciding.size() > 2) {
    dropIdleLimits(deciding, std::is_same_v<Op, affine::AffineMinOp> ? -1 : 1,
                   around.getLoops().domain);
    if (!WorkBudget::isSpent())
      exprs = deciding;
  }
  op.replaceAllUsesWith(emitIndex(op, putNumbersLast(*exprs)));
}

template <typename Op>
void Tidier::tidyAccess(Op op) const {
  std::optional<Exprs> subscripts = express(op.getMap(), op.getMapOperands());
  if (!subscripts)
    return;
  auto [map, operands] = around.spell(*subscripts);
  op.getIndicesMutable().assign(operands);
  op.setMap(map);
}

void Tidier::setCondition(AffineIfOp branch, IntegerSet condition) const {
  auto [slacks, operands] = around.spell(condition.getConstraints());
  branch.setConditional(IntegerSet::get(operands.size(), 0, slacks.getResults(),
                                        condition.getEqFlags()),
                        operands);
}

/// Moves all but the terminator of `block` before `op`.
static void moveBody(Block *block, Operation *op) {
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         block->getOperations(), block->begin(),
                                         block->getTerminator()->getIterator());
}

static void dissolve(AffineIfOp guard) {
  moveBody(guard.getThenBlock(), guard);
  guard.erase();
}

/// The condition without an `else` that is all of `block`, or null.
static AffineIfOp getSoleGuard(Block *block) {
  auto guard = dyn_cast<AffineIfOp>(block->front());
  return guard && !guard.hasElse() && block->getParentOp()->use_empty() &&
                 guard->getNextNode() == block->getTerminator()
             ? guard
             : AffineIfOp();
}

void Tidier::tidyBranch(AffineIfOp branch) const {
  IntegerSet condition = getCondition(branch);
  if (!condition)
    return;
  setCondition(branch, condition);
  Tidier inner = *this;
  inner.around.enterCondition(condition);
  inner.tidy(*branch.getThenBlock());
  if (branch.hasElse()) {
    Tidier(*this).tidy(*branch.getElseBlock());
    return;
  }

  // Nested guards become one, and one that always holds goes.
  Exprs slacks;
  SmallVector<bool> isEquality;
  auto add = [&](IntegerSet set) {
    for (auto [slack, flag] : llvm::zip(set.getConstraints(), set.getEqFlags()))
      if (slack != 0) {
        slacks.push_back(slack);
        isEquality.push_back(flag);
      }
  };
  add(condition);
  if (AffineIfOp guard = getSoleGuard(branch.getThenBlock());
      guard && getCondition(guard)) {
    add(getCondition(guard));
    dissolve(guard);
  }
  IntegerSet needed = slacks.empty()
                          ? IntegerSet()
                          : around.dropImplied(IntegerSet::get(
                                condition.getNumDims(), 0, slacks, isEquality));
  if (needed)
    setCondition(branch, needed);
  else
    dissolve(branch);
}

/// A loop over the periods of a cyclic layout may have only one to visit.
bool Tidier::replaceByCondition(AffineForOp loop, const Bounds &bounds) {
  AffineExpr value = around.findOnlyValue(bounds);
  IntegerSet condition =
      value ? around.getCondition(value, bounds) : IntegerSet();
  if (!condition)
    return false;
  OpBuilder builder(loop);
  ValueRange variables = around.getLoops().variables;
  auto guard = AffineIfOp::create(builder, loop.getLoc(), condition, variables,
                                  /*withElseRegion=*/false);
  builder.setInsertionPointToStart(guard.getThenBlock());
  loop.getInductionVar().replaceAllUsesWith(affine::AffineApplyOp::create(
      builder, loop.getInductionVar().getLoc(),
      AffineMap::get(variables.size(), 0, value), variables));
  moveBody(loop.getBody(), guard.getThenBlock()->getTerminator());
  loop.erase();
  tidyBranch(guard);
  return true;
}

void Tidier::tidyLoop(AffineForOp loop) {
  std::optional<Exprs> lower =
      express(loop.getLowerBoundMap(), loop.getLowerBoundOperands());
  std::optional<Exprs> upper =
      express(loop.getUpperBoundMap(), loop.getUpperBoundOperands());
  if (!lower || !upper)
    return;
  bool isPlain = loop.getStep() == 1 && loop.getNumResults() == 0 &&
                 !loop->hasAttr(GridDialect::kAxisAttr);
  if (isPlain && replaceByCondition(loop, {*lower, *upper}))
    return;
  auto [lowerMap, lowerOperands] = around.spell(putNumbersLast(*lower));
  auto [upperMap, upperOperands] = around.spell(putNumbersLast(*upper));
  loop.setLowerBound(lowerOperands, lowerMap);
  loop.setUpperBound(upperOperands, upperMap);
  Tidier inner = *this;
  inner.around.enterLoop(loop.getInductionVar(), {*lower, *upper});
  inner.tidy(*loop.getBody());

  // A guard that is the same in all trips goes outside.
  AffineIfOp guard = getSoleGuard(loop.getBody());
  if (!isPlain || !guard || !getCondition(guard))
    return;
  guard->moveBefore(loop);
  moveBody(guard.getThenBlock(), loop.getBody()->getTerminator());
  loop->moveBefore(guard.getThenBlock()->getTerminator());
}

void Tidier::tidyProcessors(ProcessorsOpInterface op) const {
  Block &body = op->getRegion(0).front();
  Builder builder(op);
  Tidier inner = *this;
  for (auto [coordinate, extent] :
       llvm::zip_equal(body.getArguments(),
                       getMachine(op).getGeometry().getExtents(op.getCurve())))
    inner.around.enterLoop(coordinate,
                           {{builder.getAffineConstantExpr(0)},
                            {builder.getAffineConstantExpr(extent)}});
  inner.tidy(body);
}

/// Gives a target at a fixed distance as the sender's place plus that distance.
void Tidier::tidySend(SendOp send) const {
  const LoopContext &loops = around.getLoops();
  OpBuilder builder(send);
  auto round = send->getParentOfType<RoundOp>();
  SmallVector<OpFoldResult> target = send.getMixedTarget();
  for (auto [there, here, name] :
       llvm::zip_equal(target, round.getBody()->getArguments(),
                       getProcessorNames(target.size(), "to_"))) {
    std::optional<Exprs> ends = loops.express({Value(here), there});
    if (!ends || isa<Attribute>(there))
      continue;
    AffineExpr distance = around.reduce(ends->back() - ends->front());
    if (distance == 0)
      there = here;
    else if (isa<AffineConstantExpr>(distance))
      there = withName(
          affine::AffineApplyOp::create(
              builder, send.getLoc(),
              AffineMap::get(1, 0, builder.getAffineDimExpr(0) + distance),
              here)
              .getResult(),
          name);
  }
  auto fold = [](SmallVector<OpFoldResult> list) {
    (void)foldDynamicIndexList(list);
    return list;
  };
  SendOp::create(builder, send.getLoc(), send.getSource(),
                 fold(send.getMixedSourceOffsets()), fold(send.getMixedSizes()),
                 send.getDest(), fold(send.getMixedDestOffsets()),
                 send.getCurve(), fold(target));
  send.erase();
}

/// Takes the values that no constraint names out of the list after `at`.
static void dropUnusedTimes(TransferOpInterface transfer) {
  Builder builder(transfer);
  auto pieces = transfer.getWords().getAsValueRange<IntegerSetAttr>();
  SmallVector<Value> operands = {transfer.getArray()};
  Exprs symbols;
  for (Value time : transfer.getTimes()) {
    auto namesTime = [&](IntegerSet piece) {
      return llvm::any_of(piece.getConstraints(), [&](AffineExpr slack) {
        return slack.isFunctionOfSymbol(symbols.size());
      });
    };
    bool isUsed = llvm::any_of(pieces, namesTime);
    symbols.push_back(builder.getAffineSymbolExpr(operands.size() - 1));
    if (isUsed)
      operands.push_back(time);
  }
  SmallVector<Attribute> renumbered;
  for (IntegerSet piece : pieces)
    renumbered.push_back(IntegerSetAttr::get(piece.replaceDimsAndSymbols(
        {}, symbols, piece.getNumDims(), operands.size() - 1)));
  transfer->setOperands(operands);
  transfer->setAttr("words", builder.getArrayAttr(renumbered));
}

void Tidier::tidy(Block &block) {
  for (Operation &each : llvm::make_early_inc_range(block))
    TypeSwitch<Operation *>(&each)
        .Case<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(
            [&](auto op) { tidyIndex(op); })
        .Case<affine::AffineLoadOp, affine::AffineStoreOp>(
            [&](auto op) { tidyAccess(op); })
        .Case([&](AffineForOp op) { tidyLoop(op); })
        .Case([&](AffineIfOp op) { tidyBranch(op); })
        .Case([&](ProcessorsOpInterface op) { tidyProcessors(op); })
        .Case([&](SendOp op) { tidySend(op); })
        .Case([](TransferOpInterface op) { dropUnusedTimes(op); })
        .Case<StepOp, ExchangeOp>(
            [&](auto op) { Tidier(*this).tidy(*op.getBody()); });
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
    if (isDeadIndex(&op))
      op.erase();
}

void tidy(NestOp nest) {
  if (WorkBudget::isSpent())
    return;
  // Tidying is optional, so it must not use up the budget of the stage.
  WorkBudget budget(getWorkLimit(nest));
  Tidier(nest.getContext()).tidy(*nest.getBody());
}

} // namespace mlir::grid

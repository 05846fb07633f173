//===- Tracking.cpp - A program that bounds its own errors ----------------===//

#include "Tracking.h"

#include "../Arithmetic/Floats.h"
#include "Loops.h"
#include "Taint.h"
#include "Tracked.h"
#include "gridloom/Algorithms/Inexact.h"

#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::grid {

/// Leaves one function of blocks and branches, which names each global once.
static LogicalResult flatten(func::FuncOp entry) {
  auto module = entry->getParentOfType<ModuleOp>();
  PassManager passes(module.getContext());
  passes.addPass(createSCFToControlFlowPass());
  if (failed(passes.run(module)) || failed(inlineAll(module)))
    return failure();
  for (auto function : module.getOps<func::FuncOp>())
    if (function != entry && !function.isExternal())
      return function.emitError("the check cannot bound the errors of this "
                                "function; skip it with --no-check");

  SmallVector<Operation *> hoisted;
  DenseMap<Attribute, Operation *> globals;
  entry.walk([&](Operation *op) {
    auto global = dyn_cast<memref::GetGlobalOp>(op);
    if (global && !globals.try_emplace(global.getNameAttr(), op).second) {
      op->replaceAllUsesWith(globals.at(global.getNameAttr()));
      op->erase();
    } else if (global || isa<memref::AllocaOp>(op)) {
      // Guards leave only single words on the stack, which must not grow.
      hoisted.push_back(op);
    }
  });
  for (Operation *op : hoisted)
    op->moveBefore(&entry.front(), entry.front().begin());
  return success();
}

static bool isTracked(Value value) {
  auto array = dyn_cast<BaseMemRefType>(value.getType());
  return isa<VectorType>(array ? array.getElementType() : value.getType());
}

/// The output that `call` hands to the host, if it does.
static std::optional<unsigned> getOutputNumber(func::CallOp call) {
  if (!isa<BaseMemRefType>(call.getOperands().back().getType()))
    return std::nullopt;
  return getConstantIntValue(call.getOperand(0));
}

namespace {
class Tracker {
public:
  Tracker(func::FuncOp entry, SumError rule) : entry(entry), rule(rule) {}

  Tracking run(StringRef flagsName);

private:
  void findDecisions(const SetVector<Value> &reached);
  void retype(Value value);
  void rewrite(Operation *op);
  void rewriteCall(func::CallOp op);
  void rewriteStorage(Operation *op);
  void rewriteComparison(arith::CmpFOp op);
  void rewriteCast(Operation *op);
  SmallVector<Value> emitArithmetic(Code &code, Operation *op);
  void emitCopy(Code &code, Value from, Value to);
  void divergeIf(Operation *decision, Num condition);

  Ball getBall(Code &code, Value real) {
    return Ball::of(code, real, sourceTypes.lookup(real), rule);
  }
  Value track(Code &code, Value real) {
    if (isTracked(real))
      return real;
    Value tracked = getBall(code, real).pack();
    sourceTypes[tracked] = cast<FloatType>(real.getType());
    return tracked;
  }

  func::FuncOp entry;
  SumError rule;
  Tracking tracking;
  /// The original element type of each tracked value.
  DenseMap<Value, FloatType> sourceTypes;
  DenseMap<Operation *, int64_t> decisionNumbers;
  Value flags;
};
} // namespace

void Tracker::retype(Value value) {
  auto type = cast<FloatType>(getElementTypeOrSelf(value));
  sourceTypes[value] = type;
  FloatType &least = tracking.leastPrecise;
  if (!least || type.getFPMantissaWidth() < least.getFPMantissaWidth())
    least = type;
  Type tracked = getTrackedType(type.getContext());
  auto array = dyn_cast<BaseMemRefType>(value.getType());
  value.setType(array ? array.cloneWith(std::nullopt, tracked) : tracked);
}

void Tracker::findDecisions(const SetVector<Value> &reached) {
  for (Operation &op : entry.getBody().getOps())
    if (op.getNumResults() == 1 && op.getResult(0).getType().isIntOrIndex() &&
        llvm::any_of(op.getOperands(), [&](Value operand) {
          return isa<FloatType>(operand.getType()) && reached.contains(operand);
        }))
      decisionNumbers.try_emplace(&op, decisionNumbers.size());
  tracking.decisions.resize(decisionNumbers.size());
  if (decisionNumbers.empty())
    return;
  BackwardSlices slices(entry);
  for (auto call : entry.getOps<func::CallOp>())
    if (std::optional<unsigned> output = getOutputNumber(call))
      for (Value source : slices.get(call.getOperand(1)))
        if (auto found = decisionNumbers.find(source.getDefiningOp());
            found != decisionNumbers.end())
          tracking.decisions[found->second].push_back(*output);
}

void Tracker::divergeIf(Operation *decision, Num condition) {
  Code &code = *condition.getCode();
  Word flag(code, flags, Num(decisionNumbers.at(decision)));
  flag = select(condition, code.constant(code.builder.getI8Type(), 1), flag);
}

/// From an array of plain floats to one of tracked floats.
void Tracker::emitCopy(Code &code, Value from, Value to) {
  Nums extents;
  for (int64_t dim : llvm::seq(cast<MemRefType>(from.getType()).getRank()))
    extents.push_back(code.make<memref::DimOp>(from, dim));
  code.forEachPoint(extents, [&](ArrayRef<Num> point) {
    Value word = Num(Word(code, from, point)).getValue();
    Word(code, to, point) = Num(code, track(code, word));
  });
}

void Tracker::rewriteCall(func::CallOp op) {
  auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
      op, op.getCalleeAttr());
  std::optional<unsigned> output = getOutputNumber(op);
  if (!output)
    return;
  if (!isTracked(op.getOperands().back()))
    return op.erase();
  tracking.outputs.push_back(*output);
  callee.setFunctionType(op.getCalleeType());
}

/// A global, and the only view of some bytes, have no room for tracked words.
void Tracker::rewriteStorage(Operation *op) {
  Value old = op->getResult(0);
  auto type = cast<MemRefType>(old.getType());
  auto view = dyn_cast<memref::ViewOp>(op);
  {
    Code code(OpBuilder(op), op->getLoc());
    Value array = memref::AllocOp::create(
        code.builder, type, view ? view.getSizes() : ValueRange());
    old.replaceAllUsesWith(array);
    if (!view) {
      Value initial = code.builder.clone(*op)->getResult(0);
      initial.setType(type.clone(sourceTypes.at(old)));
      emitCopy(code, initial, array);
    }
  }
  op->erase();
}

/// If a comparison is too close to call and only selects between floats, the
/// selected value's bound grows to cover both. Any other use of it marks the
/// run as divergent.
void Tracker::rewriteComparison(arith::CmpFOp op) {
  Code code(OpBuilder(op), op.getLoc());
  Ball a = getBall(code, op.getLhs());
  Ball b = getBall(code, op.getRhs());
  Num isClose = areClose(a, b);
  op->setOperands({a.center.getValue(), b.center.getValue()});
  for (Operation *user : op->getUsers()) {
    auto choice = dyn_cast<arith::SelectOp>(user);
    if (!choice || !isa<VectorType>(choice.getType())) {
      divergeIf(op, isClose);
      continue;
    }
    Code there(OpBuilder(user), user->getLoc());
    auto cover = [&](Value chosen, Value other) {
      Ball hull = getHull(getBall(there, chosen), getBall(there, other));
      Value covered = select({there, isClose.getValue()}, {there, hull.pack()},
                             Num(there, track(there, chosen)))
                          .getValue();
      FloatType type = sourceTypes.at(choice);
      sourceTypes[covered] = type;
      return covered;
    };
    Value onTrue = cover(choice.getTrueValue(), choice.getFalseValue());
    Value onFalse = cover(choice.getFalseValue(), choice.getTrueValue());
    choice->setOperands(1, 2, {onTrue, onFalse});
  }
}

/// `op` makes an integer of one float.
void Tracker::rewriteCast(Operation *op) {
  Code code(OpBuilder(op), op->getLoc());
  FloatType type = sourceTypes.at(op->getOperand(0));
  Ball ball = getBall(code, op->getOperand(0));
  auto castAt = [&](Num real) {
    Operation *copy = code.builder.clone(*op);
    copy->setOperand(0, real.getValue());
    return Num(code, copy->getResult(0));
  };
  Num low = castAt(resize(ball.center - ball.radius, type));
  Num high = castAt(resize(ball.center + ball.radius, type));
  op->setOperand(0, resize(ball.center, type).getValue());
  Num middle = castAt({code, op->getOperand(0)});
  divergeIf(op, (low != middle) | (high != middle));
}

SmallVector<Value> Tracker::emitArithmetic(Code &code, Operation *op) {
  if (op->hasAttr(kInexactAttr)) {
    Ball ball = getBall(code, op->getOperand(1));
    ball.radius = ball.getRadius() + getBall(code, op->getOperand(2)).center;
    return {ball.pack()};
  }
  if (isa<arith::BitcastOp>(op)) {
    // Between f16 and bf16, where nearby values need not stay near.
    Ball ball = getBall(code, op->getOperand(0));
    Num narrow = resize(ball.center, sourceTypes.at(op->getOperand(0)));
    Num cast = code.make<arith::BitcastOp>(sourceTypes.at(op->getResult(0)),
                                           narrow.getValue());
    Type wide = ball.center.getType();
    return {Ball{resize(cast, wide), code.real(wide, INFINITY)}.pack()};
  }
  if (isa<arith::AddFOp, arith::SubFOp>(op)) {
    Value term = track(code, op->getOperand(1));
    if (isa<arith::SubFOp>(op))
      term = negateTracked(code, term);
    return {arith::AddFOp::create(code.builder, track(code, op->getOperand(0)),
                                  term)};
  }
  SmallVector<std::optional<Ball>> operands;
  for (Value operand : op->getOperands())
    operands.push_back(operand.getType().isIntOrIndex()
                           ? std::nullopt
                           : std::optional(getBall(code, operand)));
  return llvm::map_to_vector(
      propagate(code, op, operands, sourceTypes.at(op->getResult(0))),
      std::mem_fn(&Ball::pack));
}

void Tracker::rewrite(Operation *op) {
  if (auto call = dyn_cast<func::CallOp>(op))
    return rewriteCall(call);
  bool givesTracked = llvm::any_of(op->getResults(), isTracked);
  if (givesTracked && isa<memref::GetGlobalOp, memref::ViewOp>(op))
    return rewriteStorage(op);
  if (auto copy = dyn_cast<memref::CopyOp>(op);
      copy && !isTracked(copy.getSource()) && isTracked(copy.getTarget())) {
    {
      Code code(OpBuilder(op), op->getLoc());
      emitCopy(code, copy.getSource(), copy.getTarget());
    }
    return op->erase();
  }

  bool moves = false;
  forEachMove(op, [&](OpOperand &from, Value to) {
    moves = !op->hasAttr(kInexactAttr);
    if (moves && isTracked(to) && !isTracked(from.get())) {
      Code code(OpBuilder(op), op->getLoc());
      from.set(track(code, from.get()));
    }
  });
  if (moves || isa<memref::MemRefDialect>(op->getDialect()) ||
      (!givesTracked && llvm::none_of(op->getOperands(), isTracked)))
    return;
  if (auto comparison = dyn_cast<arith::CmpFOp>(op))
    return rewriteComparison(comparison);
  if (!givesTracked)
    return rewriteCast(op);
  {
    Code code(OpBuilder(op), op->getLoc());
    SmallVector<Value> results = emitArithmetic(code, op);
    FloatType type = sourceTypes.at(op->getResult(0));
    for (Value result : results)
      sourceTypes[result] = type;
    op->replaceAllUsesWith(results);
  }
  op->erase();
}

Tracking Tracker::run(StringRef flagsName) {
  SetVector<Value> reached = findTaintedFloats(entry);
  tracking.hasProducts = hasLongProducts(entry);
  findDecisions(reached);
  for (Value value : reached)
    retype(value);
  SmallVector<Operation *> ops(
      llvm::make_pointer_range(entry.getBody().getOps()));

  ImplicitLocOpBuilder builder(entry.getLoc(), entry);
  auto type =
      MemRefType::get(std::ssize(tracking.decisions), builder.getI8Type());
  memref::GlobalOp::create(builder, flagsName, /*sym_visibility=*/nullptr, type,
                           /*initial_value=*/nullptr, /*constant=*/false,
                           /*alignment=*/nullptr);
  builder.setInsertionPointToStart(&entry.front());
  flags = memref::GetGlobalOp::create(builder, type, flagsName);
  for (Operation *op : ops)
    rewrite(op);
  return tracking;
}

FailureOr<Tracking> trackErrors(func::FuncOp entry, SumError rule,
                                StringRef flags) {
  if (failed(flatten(entry)))
    return failure();
  return Tracker(entry, rule).run(flags);
}

} // namespace mlir::grid

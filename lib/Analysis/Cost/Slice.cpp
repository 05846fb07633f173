//===- Slice.cpp - The part of a function that decides its cost -----------===//

#include "Slice.h"
#include "Scalars.h"
#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace mlir::grid::cost {

SmallVector<Value> getControlOperands(Operation *op) {
  return TypeSwitch<Operation *, SmallVector<Value>>(op)
      .Case<affine::AffineForOp, scf::ForOp>([](auto loop) {
        return loop->getOperands().drop_back(loop.getNumResults());
      })
      .Case([](scf::WhileOp loop) {
        return SmallVector<Value>{loop.getConditionOp().getCondition()};
      })
      .Default([](Operation *other) { return other->getOperands(); });
}

/// Calls `visit` for each value that can be reached from `pending` through
/// values that it accepts.
static void flood(const DenseMap<Value, SmallVector<Value, 2>> &edges,
                  SmallVector<Value> pending, function_ref<bool(Value)> visit) {
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    if (auto next = edges.find(value); visit(value) && next != edges.end())
      pending.append(next->second);
  }
}

Slice::Slice(func::FuncOp function, const LaneLoops &lanes)
    : lanes(lanes), machine(getMachine(function).getDescription()) {
  SmallVector<Value> loaded;
  SmallVector<Value> opaque;
  for (BlockArgument argument : function.getArguments())
    if (!function.getArgAttr(argument.getArgNumber(),
                             GridDialect::kValueAttr) ||
        !fitsSlot(argument.getType()))
      opaque.push_back(argument);
  function.getBody().walk([&](Operation *op) {
    addEdges(op);
    if (isa<affine::AffineLoadOp, memref::LoadOp>(op))
      loaded.push_back(op->getResult(0));
    else if (isa<affine::AffineForOp, affine::AffineIfOp, scf::ForOp, scf::IfOp,
                 scf::WhileOp>(op))
      return;
    else if (!isEvaluable(op))
      llvm::append_range(opaque, op->getResults());
  });
  flood(data, loaded,
        [&](Value value) { return derived.insert(value).second; });
  // Loads come first, so that a diagnostic does not ask for an argument that
  // would leave the value unknown.
  for (Value source : llvm::concat<Value>(loaded, opaque))
    spreadUnknown(source);

  SmallVector<Value> roots;
  function.getBody().walk([&](Operation *op) {
    if (std::optional<int64_t> work = findFixedWork(op)) {
      fixedWork[op] = *work;
    } else if (auto send = dyn_cast<SendOp>(op)) {
      llvm::append_range(roots, send.getSizes());
      llvm::append_range(roots, send.getTarget());
    } else if (!isCountedAccess(op)) {
      roots.append(getControlOperands(op));
    }
  });
  flood(sources, roots, [&](Value value) {
    return !unknown.contains(value) && needed.insert(value).second;
  });
}

void Slice::addEdges(Operation *op) {
  auto control = [&](Value from, Value to) {
    users[from].push_back(to);
    sources[to].push_back(from);
  };
  auto flow = [&](Value from, Value to) {
    data[from].push_back(to);
    control(from, to);
  };
  auto pass = [&](ValueRange from, ValueRange to) {
    for (auto [source, target] : llvm::zip(from, to))
      flow(source, target);
  };

  SmallVector<Value> controlled(op->getResults());
  if (isa<affine::AffineForOp, scf::ForOp>(op)) {
    auto loop = cast<LoopLikeOpInterface>(op);
    Block &body = op->getRegion(0).front();
    for (ValueRange from :
         {ValueRange(loop.getInits()), loop.getYieldedValues()}) {
      pass(from, body.getArguments().drop_front());
      pass(from, op->getResults());
    }
    llvm::append_range(controlled, body.getArguments());
  } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    pass(loop.getInits(), loop.getBeforeArguments());
    pass(loop.getYieldOp().getResults(), loop.getBeforeArguments());
    pass(loop.getConditionOp().getArgs(), loop.getAfterArguments());
    pass(loop.getConditionOp().getArgs(), loop.getResults());
  } else if (isa<affine::AffineIfOp, scf::IfOp>(op)) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        pass(block.getTerminator()->getOperands(), op->getResults());
  } else {
    for (Value operand : op->getOperands())
      for (Value result : op->getResults())
        flow(operand, result);
    return;
  }
  for (Value operand : getControlOperands(op))
    for (Value value : controlled)
      control(operand, value);
}

void Slice::spreadUnknown(Value source) {
  flood(users, {source},
        [&](Value value) { return unknown.try_emplace(value, source).second; });
}

bool Slice::isCounted(Operation *op) const {
  return isArithmetic(op) && !isAbsorbed(op, machine) &&
         llvm::any_of(op->getOperands(),
                      [&](Value value) { return derived.contains(value); });
}

bool Slice::isCountedAccess(Operation *op) const {
  return machine.countsAccesses() &&
         isa<affine::AffineLoadOp, affine::AffineStoreOp, memref::LoadOp,
             memref::StoreOp>(op) &&
         op->getParentOfType<RoundOp>();
}

std::optional<int64_t> Slice::getFixedWork(Operation *op) const {
  auto found = fixedWork.find(op);
  return found == fixedWork.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int64_t> Slice::sumFixedWork(Region &region) const {
  int64_t sum = 0;
  for (Operation &op : region.getOps()) {
    std::optional<int64_t> work = getFixedWork(&op);
    if (!work || llvm::AddOverflow(sum, *work, sum))
      return std::nullopt;
  }
  return sum;
}

/// The trip count of a loop whose bounds are literals.
static std::optional<int64_t> getFixedTrips(Operation *op) {
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    std::optional<int64_t> lower = getConstantIntValue(loop.getLowerBound());
    std::optional<int64_t> upper = getConstantIntValue(loop.getUpperBound());
    std::optional<int64_t> step = getConstantIntValue(loop.getStep());
    if (lower && upper && step && *step > 0 && !loop.getUnsignedCmp())
      return countTrips(*lower, *upper, *step);
  }
  auto loop = dyn_cast<affine::AffineForOp>(op);
  if (loop && loop.hasConstantBounds() && loop.getStepAsInt() > 0)
    return countTrips(loop.getConstantLowerBound(),
                      loop.getConstantUpperBound(), loop.getStepAsInt());
  return std::nullopt;
}

std::optional<int64_t> Slice::findFixedWork(Operation *op) const {
  if (isa<SendOp, RepeatOp, AllocOp>(op) || isCountedAccess(op))
    return std::nullopt;
  if (op->getNumRegions() == 0)
    return isCounted(op) ? 1 : 0;

  std::optional<int64_t> work = sumFixedWork(op->getRegion(0));
  for (Region &region : op->getRegions().drop_front())
    if (sumFixedWork(region) != work)
      return std::nullopt;
  // On lanes, the steps do not follow from the number of operations.
  if (work > 0 && (lanes.contains(op) || !lanes.getLoopsAround(op).empty()))
    return std::nullopt;
  if (!work || isa<affine::AffineIfOp, scf::IfOp>(op))
    return work;
  if (*work > 0) {
    std::optional<int64_t> trips = getFixedTrips(op);
    return trips ? llvm::checkedMul(*trips, *work) : std::nullopt;
  }
  // Even an idle round must have its steps checked.
  auto round = dyn_cast<RoundOp>(op);
  auto isKnown = [&](Value value) { return !getUnknownSource(value); };
  if (round && !round.getStep().empty() &&
      llvm::all_of(round.getOperands(), isKnown))
    return std::nullopt;
  return 0;
}

} // namespace mlir::grid::cost

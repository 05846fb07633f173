//===- Loops.cpp - From loops to sets -------------------------------------===//

#include "gridloom/Polyhedral/Loops.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir::grid {

std::optional<Exprs> LoopContext::express(ArrayRef<OpFoldResult> values) const {
  MLIRContext *context = domain.getContext();
  Exprs exprs;
  for (OpFoldResult value : values) {
    if (std::optional<int64_t> number = getConstantIntValue(value)) {
      exprs.push_back(getAffineConstantExpr(*number, context));
      continue;
    }
    const auto *variable = llvm::find(variables, cast<Value>(value));
    if (variable != variables.end()) {
      exprs.push_back(getAffineDimExpr(variable - variables.begin(), context));
      continue;
    }
    auto apply = cast<Value>(value).getDefiningOp<affine::AffineApplyOp>();
    std::optional<Exprs> result =
        apply ? express(apply.getMap(), apply.getOperands()) : std::nullopt;
    if (!result)
      return std::nullopt;
    exprs.push_back(result->front());
  }
  return exprs;
}

std::optional<Exprs> LoopContext::express(AffineMap map,
                                          ValueRange operands) const {
  std::optional<Exprs> inputs =
      express(SmallVector<OpFoldResult>(operands.begin(), operands.end()));
  if (!inputs)
    return std::nullopt;
  ArrayRef<AffineExpr> all = *inputs;
  Exprs results = applyMap(map, all.take_front(map.getNumDims()),
                           all.drop_front(map.getNumDims()));
  if (!llvm::all_of(results, isQuasiAffine))
    return std::nullopt;
  return results;
}

IntegerSet LoopContext::express(IntegerSet condition,
                                ValueRange operands) const {
  std::optional<Exprs> slacks = express(
      AffineMap::get(condition.getNumDims(), condition.getNumSymbols(),
                     condition.getConstraints(), condition.getContext()),
      operands);
  if (!slacks)
    return {};
  return IntegerSet::get(variables.size(), 0, *slacks, condition.getEqFlags());
}

Exprs interleavePath(MLIRContext *context, ArrayRef<int64_t> path,
                     ArrayRef<AffineExpr> coordinates, unsigned length) {
  AffineExpr zero = getAffineConstantExpr(0, context);
  Exprs order = {zero + path.front()};
  for (auto [coordinate, place] :
       llvm::zip_equal(coordinates, llvm::drop_begin(path)))
    order.append({coordinate, zero + place});
  order.resize(length, zero);
  return order;
}

namespace {
class LoopWalker {
public:
  explicit LoopWalker(
      function_ref<WalkResult(Operation *, const LoopContext &)> visit)
      : visit(visit) {}

  /// Walks `block`, counting its ops on from the end of `context.path`.
  LogicalResult walk(Block &block, LoopContext &context);

private:
  LogicalResult enter(affine::AffineForOp loop, LoopContext context);
  LogicalResult enter(affine::AffineIfOp branch, LoopContext &context);
  LogicalResult enter(ParallelOp parallel, LoopContext context);

  function_ref<WalkResult(Operation *, const LoopContext &)> visit;
};
} // namespace

static LogicalResult refuse(Operation *op) {
  return op->emitOpError("must have no results, and bounds that are affine in "
                         "the loops around it, to stand in a nest");
}

/// Adds a loop from the greatest of `lower` to the least of `upper`.
static bool addLoop(LoopContext &context, Value variable,
                    const std::optional<Exprs> &lower,
                    const std::optional<Exprs> &upper,
                    std::optional<int64_t> step) {
  if (!lower || !upper || !step || (*step != 1 && lower->size() != 1))
    return false;
  context.variables.push_back(variable);
  context.path.push_back(0);
  IntSet domain = context.domain.widen(context.variables.size());
  AffineExpr dim = domain.getDims().back();
  domain = domain.whereWithin(dim, {*lower, *upper});
  if (*step != 1)
    domain = domain.where(-((dim - lower->front()) % *step));
  context.domain = domain;
  return true;
}

LogicalResult LoopWalker::enter(affine::AffineForOp loop, LoopContext context) {
  if (loop.getNumResults() != 0 ||
      !addLoop(context, loop.getInductionVar(),
               context.express(loop.getLowerBoundMap(),
                               loop.getLowerBoundOperands()),
               context.express(loop.getUpperBoundMap(),
                               loop.getUpperBoundOperands()),
               loop.getStepAsInt()))
    return refuse(loop);
  return walk(*loop.getBody(), context);
}

LogicalResult LoopWalker::enter(affine::AffineIfOp branch,
                                LoopContext &context) {
  IntegerSet condition =
      context.express(branch.getIntegerSet(), branch.getOperands());
  if (!condition || branch.getNumResults() != 0)
    return refuse(branch);
  IntSet holds = IntSet::get(condition);
  IntSet outside = context.domain;
  context.domain = outside & holds;
  LogicalResult result = walk(*branch.getThenBlock(), context);
  if (succeeded(result) && branch.hasElse()) {
    context.domain = (outside - holds).coalesce();
    result = walk(*branch.getElseBlock(), context);
  }
  context.domain = outside;
  return result;
}

/// The operands of a bound that `Extremum` computes, or else the bound itself.
template <typename Extremum>
static std::optional<Exprs> expressBound(const LoopContext &context,
                                         OpFoldResult bound) {
  if (auto value = dyn_cast<Value>(bound))
    if (auto extremum = value.getDefiningOp<Extremum>())
      return context.express(extremum.getMap(), extremum.getOperands());
  return context.express(bound);
}

LogicalResult LoopWalker::enter(ParallelOp parallel, LoopContext context) {
  context.parallel = parallel;
  context.firstProcessorDim = context.variables.size();
  SmallVector<int64_t, 2> extents =
      getMachine(parallel).getGeometry().getExtents(parallel.getCurve());
  ProcessorBox box = parallel.getBox();
  for (auto [axis, extent] : llvm::enumerate(extents)) {
    AffineExpr zero = getAffineConstantExpr(0, parallel.getContext());
    Value variable = parallel.getBody()->getArgument(axis);
    if (box.isWholeGrid())
      addLoop(context, variable, Exprs{zero}, Exprs{zero + extent}, 1);
    else if (!addLoop(
                 context, variable,
                 expressBound<affine::AffineMaxOp>(context, box.lower[axis]),
                 expressBound<affine::AffineMinOp>(context, box.upper[axis]),
                 getConstantIntValue(box.step[axis])))
      return refuse(parallel);
    AffineExpr dim = context.domain.getDims().back();
    context.domain = context.domain.where(dim).where(extent - 1 - dim);
  }
  return walk(*parallel.getBody(), context);
}

LogicalResult LoopWalker::walk(Block &block, LoopContext &context) {
  for (Operation &op : block) {
    if (isa<affine::AffineYieldOp, affine::AffineApplyOp>(op))
      continue;
    WalkResult verdict = visit(&op, context);
    if (verdict.wasInterrupted())
      return failure();
    if (!verdict.wasSkipped() &&
        failed(TypeSwitch<Operation *, LogicalResult>(&op)
                   .Case<affine::AffineForOp, affine::AffineIfOp, ParallelOp>(
                       [&](auto parent) { return enter(parent, context); })
                   .Case<StepOp, ExchangeOp>([&](auto parent) {
                     return walk(*parent.getBody(), context);
                   })
                   .Default(success())))
      return failure();
    if (isa<affine::AffineForOp, ParallelOp, ExchangeOp, StmtOp>(op) ||
        context.parallel)
      ++context.path.back();
  }
  return success();
}

LogicalResult
walkLoops(NestOp nest,
          function_ref<WalkResult(Operation *, const LoopContext &)> visit) {
  LoopContext context;
  context.domain = IntSet::universe(nest.getContext(), 0);
  context.path = {0};
  return LoopWalker(visit).walk(*nest.getBody(), context);
}

IntSet getUnion(ArrayAttr sets, unsigned numDims) {
  IntSet all = IntSet::empty(sets.getContext(), numDims);
  for (IntegerSet set : sets.getAsValueRange<IntegerSetAttr>())
    all = all | IntSet::get(set);
  return all;
}

/// Gives the last dimension of an equality a positive factor, as the parser
/// does, so that the set prints alike after it is read back.
static AffineExpr orient(AffineExpr slack, unsigned numDims) {
  AffineTerms terms(slack);
  for (unsigned dim = numDims; dim-- > 0;)
    if (int64_t factor =
            terms.getFactor(getAffineDimExpr(dim, slack.getContext())))
      return factor < 0 ? -slack : slack;
  return slack;
}

ArrayAttr getSetsAttr(const IntSet &set, unsigned numSymbols) {
  MLIRContext *context = set.getContext();
  unsigned numDims = set.getNumDims() - numSymbols;
  // With the symbols first, isl solves equalities for the dimensions.
  IntSet rotated =
      set.preimage(set.getNumDims(), join(set.getDims(numSymbols, numDims),
                                          set.getDims(0, numSymbols)));
  Exprs names;
  for (unsigned k = 0; k < numSymbols; ++k)
    names.push_back(getAffineSymbolExpr(k, context));
  names.append(set.getDims(0, numDims));

  SmallVector<Attribute> sets;
  for (const IntSet &piece : rotated.getOverlappingPieces()) {
    IntegerSet constraints = piece.getConstraints();
    Exprs slacks;
    for (auto [slack, isEquality] :
         llvm::zip(constraints.getConstraints(), constraints.getEqFlags()))
      slacks.push_back(simplifyAffineExpr(
          (isEquality ? orient(slack, set.getNumDims()) : slack)
              .replaceDims(names),
          numDims, numSymbols));
    sets.push_back(IntegerSetAttr::get(IntegerSet::get(
        numDims, numSymbols, slacks, constraints.getEqFlags())));
  }
  return ArrayAttr::get(context, sets);
}

} // namespace mlir::grid

//===- Trace.cpp - Executes a function in normal form symbolically --------===//

#include "Arrays.h"
#include "Values.h"

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Machine/Core.h"
#include "gridloom/Polyhedral/Model.h"

#include "mlir/Dialect/Affine/Analysis/LoopAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid::core {

/// Bounds the compile time of loops that add few operations to the graph.
static constexpr int64_t kMaxIterations = 4 * kMaxOperations;

namespace {
/// The loops around a group, and their values at each instance traced so far.
struct GroupTrace {
  SmallVector<Operation *> loops;
  std::vector<int64_t> points;
};

class Tracer {
public:
  Tracer(Kernel &kernel, bool reassociate)
      : kernel(kernel), values(kernel, reassociate), arrays(kernel) {}

  LogicalResult run(func::FuncOp function);

private:
  int64_t evaluate(AffineExpr expr, ValueRange operands, unsigned numDims);
  SmallVector<int64_t, 4> evaluate(AffineMap map, ValueRange operands);
  Id get(Value value);
  FailureOr<int64_t> getOffset(Operation *op, Value array, AffineMap map,
                               ValueRange operands);
  Group &addGroup(SmallVector<std::string> names);
  void finishGroups();

  LogicalResult visit(Block &block);
  LogicalResult visit(Operation *op);
  LogicalResult visit(NestOp op);
  LogicalResult visit(affine::AffineForOp op);
  LogicalResult visit(affine::AffineIfOp op);
  LogicalResult visit(StmtOp op);
  LogicalResult visit(affine::AffineLoadOp op);
  LogicalResult visit(affine::AffineStoreOp op);
  LogicalResult visit(scf::IfOp op);
  LogicalResult visit(cf::AssertOp op);
  LogicalResult visitIndex(Operation *op);
  LogicalResult visitScalar(Operation *op);
  LogicalResult visitPrimitive(Operation *op);

  Kernel &kernel;
  Values values;
  Arrays arrays;
  /// An SSA value maps to a step of the graph, or to an integer if the loop
  /// indices determine it.
  DenseMap<Value, Id> steps;
  DenseMap<Value, int64_t> numbers;
  DenseMap<Value, Action> actions;
  DenseSet<Operation *> warned;

  unsigned nest = 0;
  int64_t numIterations = 0;
  SmallVector<Operation *> loops;
  SmallVector<int64_t> point;
  Id lastStored = kNone;
  /// The group of each innermost loop, or of the nest if there is no loop.
  DenseMap<Operation *, size_t> groupNumbers;
  std::vector<GroupTrace> groupTraces;
};
} // namespace

int64_t Tracer::evaluate(AffineExpr expr, ValueRange operands,
                         unsigned numDims) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return numbers.lookup(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return numbers.lookup(operands[numDims + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  int64_t a = evaluate(binary.getLHS(), operands, numDims);
  int64_t b = evaluate(binary.getRHS(), operands, numDims);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return static_cast<int64_t>(static_cast<uint64_t>(a) + b);
  case AffineExprKind::Mul:
    return static_cast<int64_t>(static_cast<uint64_t>(a) * b);
  case AffineExprKind::Mod:
    return llvm::mod(a, std::max<int64_t>(b, 1));
  case AffineExprKind::FloorDiv:
    return llvm::divideFloorSigned(a, std::max<int64_t>(b, 1));
  default:
    return llvm::divideCeilSigned(a, std::max<int64_t>(b, 1));
  }
}

SmallVector<int64_t, 4> Tracer::evaluate(AffineMap map, ValueRange operands) {
  return llvm::map_to_vector<4>(map.getResults(), [&](AffineExpr expr) {
    return evaluate(expr, operands, map.getNumDims());
  });
}

Id Tracer::get(Value value) {
  if (auto found = steps.find(value); found != steps.end())
    return found->second;
  return kernel.getLiteral(
      IntegerAttr::get(value.getType(), numbers.at(value)));
}

FailureOr<int64_t> Tracer::getOffset(Operation *op, Value array, AffineMap map,
                                     ValueRange operands) {
  SmallVector<int64_t, 4> subscripts = evaluate(map, operands);
  int64_t offset = 0;
  for (auto [subscript, extent] : llvm::zip_equal(
           subscripts, cast<MemRefType>(array.getType()).getShape())) {
    if (subscript < 0 || subscript >= extent)
      return emitError(op->getLoc(), "the subscripts [")
             << ArrayRef(subscripts) << "] lie outside '" << getName(array)
             << "', which is " << array.getType();
    offset = offset * extent + subscript;
  }
  return offset;
}

Group &Tracer::addGroup(SmallVector<std::string> names) {
  kernel.loopNames.push_back(std::move(names));
  groupTraces.push_back({loops});
  return kernel.graph.groups.emplace_back(Group{.nest = nest});
}

LogicalResult Tracer::visit(NestOp op) {
  ++nest;
  WalkResult result = op.walk([](StmtOp statement) -> WalkResult {
    if (isOpaque(statement))
      return emitError(statement.getLoc(),
                       "code for a single core is straight-line, so it needs "
                       "affine subscripts and bounds, which this nest lacks; "
                       "use a grid for it");
    // Where the instances are easy to count, refuse without running them.
    uint64_t count = 1;
    for (Operation *outer = statement->getParentOp(); !isa<NestOp>(outer);
         outer = outer->getParentOp()) {
      auto loop = dyn_cast<affine::AffineForOp>(outer);
      count = llvm::SaturatingMultiply(
          count, loop ? affine::getConstantTripCount(loop).value_or(0) : 0);
    }
    if (count > kMaxOperations)
      return refuseSize(statement.getLoc(), "operations", kMaxOperations);
    return success();
  });
  return failure(result.wasInterrupted() || failed(visit(*op.getBody())));
}

LogicalResult Tracer::visit(affine::AffineForOp op) {
  int64_t first = *llvm::max_element(
      evaluate(op.getLowerBoundMap(), op.getLowerBoundOperands()));
  int64_t end = *llvm::min_element(
      evaluate(op.getUpperBoundMap(), op.getUpperBoundOperands()));
  loops.push_back(op);
  point.emplace_back();
  for (int64_t value = first; value < end; value += op.getStepAsInt()) {
    if (++numIterations > kMaxIterations)
      return refuseSize(op.getLoc(), "iterations of loops", kMaxIterations);
    point.back() = numbers[op.getInductionVar()] = value;
    if (failed(visit(*op.getBody())))
      return failure();
  }
  loops.pop_back();
  point.pop_back();
  return success();
}

LogicalResult Tracer::visit(affine::AffineIfOp op) {
  IntegerSet set = op.getIntegerSet();
  for (auto [slack, isEquality] :
       llvm::zip_equal(set.getConstraints(), set.getEqFlags())) {
    int64_t value = evaluate(slack, op.getOperands(), set.getNumDims());
    if (isEquality ? value != 0 : value < 0)
      return op.hasElse() ? visit(*op.getElseBlock()) : success();
  }
  return visit(*op.getThenBlock());
}

LogicalResult Tracer::visit(StmtOp op) {
  for (auto [coordinate, value] :
       llvm::zip_equal(op.getBody()->getArguments(), op.getCoordinates())) {
    int64_t number = numbers.lookup(value);
    numbers[coordinate] = number;
  }
  const Program &program = kernel.graph.program;
  Id firstNew = program.size();
  lastStored = kNone;
  if (failed(visit(*op.getBody())))
    return failure();
  if (kernel.isTooLarge())
    return refuseSize(op.getLoc(), "operations", kMaxOperations);
  if (lastStored == kNone || lastStored < firstNew ||
      program.getKind(lastStored) != Action::Kind::Compute)
    return success();

  auto [entry, isNew] = groupNumbers.try_emplace(
      loops.empty() ? op->getParentOfType<NestOp>() : loops.back(),
      groupTraces.size());
  if (isNew)
    addGroup(getLoopNames(op));
  kernel.graph.groups[entry->second].steps.push_back(lastStored);
  llvm::append_range(groupTraces[entry->second].points, point);
  return success();
}

LogicalResult Tracer::visit(affine::AffineLoadOp op) {
  FailureOr<int64_t> offset =
      getOffset(op, op.getMemRef(), op.getMap(), op.getMapOperands());
  if (succeeded(offset))
    steps[op] = arrays.load(op.getMemRef(), *offset);
  return offset;
}

LogicalResult Tracer::visit(affine::AffineStoreOp op) {
  FailureOr<int64_t> offset =
      getOffset(op, op.getMemRef(), op.getMap(), op.getMapOperands());
  if (succeeded(offset))
    arrays.store(op.getMemRef(), *offset, lastStored = get(op.getValue()));
  return offset;
}

static LogicalResult refuseUnwritten(Operation *op) {
  return emitError(op->getLoc(), "this computes with a word that was never "
                                 "written; initialise the array");
}

LogicalResult Tracer::visit(scf::IfOp op) {
  Id condition = get(op.getCondition());
  if (condition == kNone)
    return refuseUnwritten(op);
  if (op.getNumResults() == 0)
    return op.emitOpError("has no results, which normal form does not allow");
  if (failed(visit(*op.thenBlock())) || failed(visit(*op.elseBlock())))
    return failure();
  for (auto [result, onTrue, onFalse] :
       llvm::zip_equal(op.getResults(), op.thenYield().getOperands(),
                       op.elseYield().getOperands())) {
    Id first = get(onTrue);
    steps[result] = values.select(condition, first, get(onFalse),
                                  result.getType(), op.getLoc());
  }
  return success();
}

LogicalResult Tracer::visit(cf::AssertOp op) {
  Id condition = get(op.getArg());
  auto fixed = dyn_cast_if_present<IntegerAttr>(
      condition == kNone ? nullptr : kernel.getConstant(condition));
  if (fixed && fixed.getValue().isZero())
    return emitError(op.getLoc(), "this assertion fails: ") << op.getMsg();
  if (!fixed && warned.insert(op).second)
    emitWarning(op.getLoc(), "a single core cannot stop, so only the "
                             "sequential run checks this assertion");
  return success();
}

LogicalResult Tracer::visitIndex(Operation *op) {
  SmallVector<int64_t, 4> results = evaluate(
      op->getAttrOfType<AffineMapAttr>("map").getValue(), op->getOperands());
  numbers[op->getResult(0)] = isa<affine::AffineMaxOp>(op)
                                  ? *llvm::max_element(results)
                                  : *llvm::min_element(results);
  return success();
}

LogicalResult Tracer::visitScalar(Operation *op) {
  auto operands = llvm::map_to_vector<3>(
      op->getOperands(), [&](Value operand) { return get(operand); });
  bool selects = isa<arith::SelectOp>(op);
  if (llvm::is_contained(ArrayRef(operands).take_front(selects ? 1 : 3), kNone))
    return refuseUnwritten(op);
  for (OpResult result : op->getResults()) {
    auto [entry, isNew] = actions.try_emplace(result);
    if (isNew) {
      Opcode opcode = Opcode::of(op, result.getResultNumber());
      if (!opcode.isValid())
        return op->emitOpError("is no instruction of a single core; write it "
                               "with ops of 'arith' and 'math'");
      entry->second = kernel.getAction(opcode, dropNames(op->getLoc()));
    }
    steps[result] = selects
                        ? values.select(operands[0], operands[1], operands[2],
                                        result.getType(), op->getLoc())
                        : values.apply(entry->second, operands);
  }
  return success();
}

LogicalResult Tracer::visitPrimitive(Operation *op) {
  if (isCombining(op) || isa<PramOp>(op))
    return op->emitOpError("names processors, and a single core has one; write "
                           "it as a loop");
  auto selection = dyn_cast<SelectOp>(op);
  SmallVector<Words, 3> words;
  for (auto [index, array] : llvm::enumerate(op->getOperands())) {
    if (!isa<MemRefType>(array.getType()) || (selection && index == 2))
      continue;
    FailureOr<Words> own =
        arrays.take(array, isa<SortOp, FftOp>(op) || index == 2, op);
    if (failed(own))
      return failure();
    words.push_back(*own);
  }
  Id first = kernel.graph.program.size();
  if (auto sorting = dyn_cast<SortOp>(op))
    sort(kernel, sorting, words[0]);
  else if (auto fft = dyn_cast<FftOp>(op))
    transform(kernel, fft, words[0], words[1]);
  else if (auto matmul = dyn_cast<MatmulOp>(op))
    multiply(kernel, matmul, words[0], words[1], words[2]);
  else
    arrays.store(
        selection.getOut(), 0,
        select(kernel, selection, words[0],
               words.size() > 1 ? words[1].front() : get(selection.getRank())));
  if (kernel.isTooLarge())
    return refuseSize(op->getLoc(), "operations", kMaxOperations);
  ++nest;
  Group &group = addGroup({});
  group.isFixed = true;
  llvm::append_range(group.steps,
                     llvm::seq(first, kernel.graph.program.size()));
  return success();
}

LogicalResult Tracer::visit(Operation *op) {
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<affine::AffineLoadOp, affine::AffineStoreOp, StmtOp,
            affine::AffineForOp, affine::AffineIfOp, NestOp, scf::IfOp,
            cf::AssertOp>([&](auto known) { return visit(known); })
      .Case<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(
          [&](Operation *) { return visitIndex(op); })
      .Case<memref::AllocOp, memref::GetGlobalOp>(
          [&](Operation *) { return arrays.add(op); })
      .Case([&](arith::ConstantOp constant) {
        steps[constant] = kernel.getLiteral(constant.getValue());
        if (auto number = dyn_cast<IntegerAttr>(constant.getValue()))
          numbers[constant] = number.getValue().getSExtValue();
        return success();
      })
      .Default([&](Operation *) {
        return isPrimitive(op) ? visitPrimitive(op) : visitScalar(op);
      });
}

LogicalResult Tracer::visit(Block &block) {
  for (Operation &op : block)
    if (!op.hasTrait<OpTrait::IsTerminator>() && failed(visit(&op)))
      return failure();
  return success();
}

/// Shifts each loop to start at 0. A loop whose values are very sparse gets an
/// extent of 1, so it is never tiled.
static void setPoints(Group &group, const GroupTrace &groupTrace) {
  size_t depth = groupTrace.loops.size();
  group.points.resize(groupTrace.points.size());
  for (size_t loop = 0; loop < depth; ++loop) {
    auto places = llvm::seq(group.steps.size());
    auto get = [&](size_t offset) {
      return groupTrace.points[offset * depth + loop];
    };
    int64_t least = get(0);
    int64_t most = least;
    for (size_t offset : places)
      std::tie(least, most) =
          std::pair(std::min(least, get(offset)), std::max(most, get(offset)));
    bool isSparse =
        static_cast<uint64_t>(most) - least > 16 * group.steps.size();
    group.extents.push_back(isSparse ? 1 : most - least + 1);
    for (size_t offset : places)
      group.points[offset * depth + loop] = isSparse ? 0 : get(offset) - least;
  }
}

void Tracer::finishGroups() {
  MutableArrayRef<Group> groups = kernel.graph.groups;
  for (auto [group, groupTrace] : llvm::zip_equal(groups, groupTraces))
    setPoints(group, groupTrace);
  for (size_t first = 0, end = 0; first < groups.size(); first = end) {
    ArrayRef<Operation *> shared = groupTraces[first].loops;
    for (; end < groups.size() && groups[end].nest == groups[first].nest; ++end)
      shared = shared.take_front(
          std::ranges::mismatch(shared, groupTraces[end].loops).in1 -
          shared.begin());
    groups[first].numSharedLoops = end - first > 1 ? shared.size() : 0;
  }
}

LogicalResult Tracer::run(func::FuncOp function) {
  if (failed(arrays.start(function)))
    return failure();
  for (BlockArgument argument : function.getArguments())
    if (!isa<MemRefType>(argument.getType()))
      steps[argument] = kernel.getLiteral(Value(argument));
  if (failed(visit(function.front())))
    return failure();
  finishGroups();
  arrays.finish(function);
  return success();
}

LogicalResult trace(func::FuncOp function, bool reassociate, Kernel &kernel) {
  return Tracer(kernel, reassociate).run(function);
}

} // namespace mlir::grid::core

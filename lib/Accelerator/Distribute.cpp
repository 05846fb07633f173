//===- Distribute.cpp - From statements to code on tiles ------------------===//
//
// The loops are kept as they are. The tile at each of them follows from the
// time of the step, so they must be those that the mapping gives.
//
//===----------------------------------------------------------------------===//

#include "Subgrid.h"

#include "gridloom/Accelerator/Stages.h"
#include "gridloom/Dialect/LaneLoops.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/CSE.h"

namespace mlir::grid::tiling {

namespace {
/// The buffer of an operand in some memory, and the first coordinates in it.
struct Holder {
  Value buffer;
  Nums origin;
};
/// For each operand.
using Holders = SmallVector<Holder, 4>;

/// What the loops around a transfer have done so far.
struct History {
  /// Whether the innermost is past its first iteration.
  Num follows = 0;
  /// Whether no instance has yet reached the output's tile.
  Num isUntouched = 1;
};

class KernelDistributor {
public:
  KernelDistributor(RoundCode &code, const Kernel &kernel,
                    const Hierarchy &hierarchy)
      : code(code), kernel(kernel),
        plan(kernel.problem, hierarchy, kernel.tiling),
        parallel(kernel.op->getParentOfType<ParallelOp>()) {}

  /// Leaves the statement in place if it fails.
  LogicalResult run();

private:
  bool agrees(Num expected, Num found) const;
  bool agrees(Num trips, scf::ForOp loop) const;
  void allocate();
  LogicalResult emitMove(const Tile &whole);
  TileTransfer describe(size_t index, const Tile &tile,
                        const Holder &outer) const;
  void emitFetch(const Movement &movement, const TileTransfer &transfer,
                 History history);
  LogicalResult enter(unsigned depth, const Tile &tile, History history,
                      Holders holders);
  LogicalResult inlineStatement(const Tile &tile, const Holders &holders);
  void emitInstance(ArrayRef<Value> locals, const Tile &share,
                    ArrayRef<Num> steps, ArrayRef<Num> loops);

  RoundCode &code;
  const Kernel &kernel;
  ReusePlan plan;
  ParallelOp parallel;
  /// For each digit of time, the outermost loop over it or a later one. Where
  /// those take only one value, and after the last, it is the step.
  SmallVector<Operation *> anchors;
  /// For each movement.
  SmallVector<Value> buffers;
};
} // namespace

static bool isSame(Value a, Value b) {
  auto compare = [](Value x, Value y) { return success(isSame(x, y)); };
  return a == b || (a.getDefiningOp() && b.getDefiningOp() &&
                    OperationEquivalence::isEquivalentTo(
                        a.getDefiningOp(), b.getDefiningOp(), compare, nullptr,
                        OperationEquivalence::IgnoreLocations));
}

bool KernelDistributor::agrees(Num expected, Num found) const {
  return isSame(code.get(expected), code.get(found));
}

bool KernelDistributor::agrees(Num trips, scf::ForOp loop) const {
  return loop && agrees(0, {code, loop.getLowerBound()}) &&
         agrees(trips, {code, loop.getUpperBound()}) &&
         agrees(1, {code, loop.getStep()});
}

void KernelDistributor::allocate() {
  ImplicitLocOpBuilder &builder = code.builder;
  NameScope names;
  for (const Movement &movement : plan.movements) {
    StringAttr store;
    if (!plan.reachesProcessors(movement))
      store =
          builder.getStringAttr(plan.hierarchy.getMemoryName(movement.memory));
    Type word = getElementTypeOrSelf(kernel.views[movement.operand].array);
    auto buffer = AllocOp::create(
        builder, builder.getType<BufferType>(movement.shape, word, store),
        builder.getStringAttr(names.claim(plan.getOperand(movement).name + "_" +
                                          (store ? store.str() : "tile"))));
    if (movement.memory > plan.hierarchy.getProcessors())
      buffer->setAttr(
          GridDialect::kMemoryAttr,
          builder.getStringAttr(plan.hierarchy.getMemoryName(movement.memory)));
    buffers.push_back(buffer);
  }
}

/// The factors that decide what the tiles of `movement` have in common.
static std::optional<Tiling> getFactors(const ReusePlan &plan,
                                        const Movement &movement) {
  Tiling tiling;
  if (movement.slide || (movement.diagonal &&
                         !plan.digits[movement.diagonal->major].isSpatial())) {
    tiling = {{plan.digits[movement.depth - 1]}, /*numLevels=*/1};
    tiling.factors.front().level = 0;
  }
  if (plan.reachesProcessors(movement)) {
    for (const Digit &digit :
         ArrayRef(plan.digits).drop_front(plan.numTimeDigits))
      tiling.factors.push_back({digit.loop, digit.size, digit.place});
    return tiling;
  }
  for (const Digit &digit :
       plan.getCopies(movement.memory, movement.level).digits)
    tiling.factors.push_back({digit.loop, digit.size, digit.place});
  for (auto [loop, size] : llvm::enumerate(movement.tile))
    if (size > 1)
      tiling.factors.push_back(
          {static_cast<unsigned>(loop), size, Place::Local});
  return movement.slide ||
                 plan.hierarchy.machine.stores[movement.memory].isReplicated()
             ? std::optional(tiling)
             : std::nullopt;
}

TileTransfer KernelDistributor::describe(size_t index, const Tile &tile,
                                         const Holder &outer) const {
  const Movement &movement = plan.movements[index];
  const View &view = kernel.views[movement.operand];
  Nums count = tile.count;
  for (auto [loop, size] : llvm::zip_equal(kernel.problem.loops, count))
    if (loop.kind == Loop::Kind::Sequential)
      size = TileTransfer::kStill;
  return {view.array,
          buffers[index],
          outer.buffer,
          code.getMixed(outer.origin),
          kernel.problem.getLoopNames(),
          code.getMixed(tile.first),
          code.getMixed(count),
          view.words,
          getFactors(plan, movement),
          view.isClipped && !outer.buffer,
          plan.reachesProcessors(movement) ? plan.isMirrored
                                           : std::array<bool, 2>(),
          movement.isOverlapped &&
              anchors[movement.depth - 1] != anchors[movement.depth]};
}

void KernelDistributor::emitFetch(const Movement &movement,
                                  const TileTransfer &transfer,
                                  History history) {
  const Operand &operand = plan.getOperand(movement);
  bool isNeverRead =
      operand.hasInitialValue && history.isUntouched.getLiteral();
  if (!operand.isFetched || (isNeverRead && !plan.reachesProcessors(movement)))
    return;
  auto fetch = FetchOp::create(
      code.builder, dropNames(kernel.views[movement.operand].firstLoad),
      transfer);
  if (transfer.tiling && transfer.tiling->numLevels > 0 &&
      history.follows.getValue())
    fetch.getFollowsMutable().assign(history.follows.getValue());
  if (operand.isOutput && !movement.chains.empty())
    fetch.setIdentityAttr(
        arith::getNeutralElement(kernel.combiner).value_or(nullptr));
  if (operand.hasInitialValue)
    fetch.setInitialAttr(getInitialValue(kernel.op));
  if (operand.hasInitialValue && !isNeverRead)
    fetch.getUntouchedMutable().assign(history.isUntouched.getValue());
}

LogicalResult KernelDistributor::enter(unsigned depth, const Tile &tile,
                                       History history, Holders holders) {
  ImplicitLocOpBuilder &builder = code.builder;
  Operation *anchor = anchors[depth];
  OpBuilder::InsertPoint after(anchor->getBlock(), ++anchor->getIterator());
  builder.setInsertionPoint(anchor);
  SmallVector<std::pair<const Movement *, TileTransfer>, 0> outputs;
  for (auto [index, movement] : llvm::enumerate(plan.movements)) {
    if (movement.depth != depth)
      continue;
    const Operand &operand = plan.getOperand(movement);
    const View &view = kernel.views[movement.operand];
    Holder &holder = holders[movement.operand];
    TileTransfer transfer = describe(index, tile, holder);
    holder = {buffers[index], getBox(view, kernel.problem, tile).first};
    if (operand.isOutput)
      outputs.emplace_back(&movement, transfer);
    emitFetch(movement, transfer, history);
  }

  if (depth == plan.numTimeDigits) {
    if (failed(inlineStatement(tile, holders)))
      return failure();
  } else {
    const Digit &digit = plan.digits[depth];
    auto loop = dyn_cast<scf::ForOp>(anchor);
    Num trips = countParts(tile, digit);
    bool isLoop = anchor != anchors[depth + 1];
    if (isLoop ? !agrees(trips, loop) : !agrees(trips, Num(1)))
      return failure();
    builder.setInsertionPoint(anchors[depth + 1]);
    Num index = isLoop ? Num(code, loop.getInductionVar()) : 0;
    history.follows = index > 0;
    if (const Operand &output = kernel.problem.operands.back();
        isLoop && output.hasInitialValue && !output.dependsOn(digit.loop))
      history.isUntouched = both(history.isUntouched, index == 0);
    if (failed(enter(depth + 1, getPart(tile, digit, index), history, holders)))
      return failure();
  }

  builder.restoreInsertionPoint(after);
  for (const auto &[movement, transfer] : llvm::reverse(outputs)) {
    auto op = WriteBackOp::create(
        builder, dropNames(kernel.views[movement->operand].store), transfer);
    if (!movement->chains.empty())
      op.setReduction(
          symbolizeReduction(kernel.combiner->getName().stripDialect()));
  }
  return success();
}

/// `steps` are the instance's `loops`, counted from the first of `share`.
void KernelDistributor::emitInstance(ArrayRef<Value> locals, const Tile &share,
                                     ArrayRef<Num> steps, ArrayRef<Num> loops) {
  auto getWord = [&](const Use &use) -> Word {
    const View &view = kernel.views[use.operand];
    Nums place;
    for (auto [axis, dimension, offset, first] : llvm::zip_equal(
             view.axes, kernel.problem.operands[use.operand].dimensions,
             use.offsets, getBox(view, kernel.problem, share).first)) {
      if (!dimension.isLinear) {
        place.push_back(evaluate(axis.coordinate, loops) - first + offset);
        continue;
      }
      Num sum = 0;
      for (const Term &term : dimension.terms) {
        Num step = steps[term.loop];
        if (term.scale < 0)
          step = share.count[term.loop] - 1 - step;
        sum = sum + step * std::abs(term.scale);
      }
      place.push_back(sum + offset);
    }
    return {code, locals[use.operand], place};
  };

  StmtOp statement = kernel.op;
  IRMapping values;
  values.map(statement.getBody()->getArguments(), statement.getCoordinates());
  for (auto [view, local] : llvm::zip_equal(kernel.views, locals))
    values.map(view.array, local);
  Location outer = code.builder.getLoc();
  for (Operation &op : *statement.getBody()) {
    code.builder.setLoc(op.getLoc());
    auto use = kernel.uses.find(&op);
    auto apply = dyn_cast<affine::AffineApplyOp>(op);
    if (use != kernel.uses.end() && op.getNumResults() == 0) {
      getWord(use->second) =
          Num(code, values.lookupOrDefault(op.getOperand(0)));
    } else if (use != kernel.uses.end()) {
      values.map(op.getResult(0), code.get(getWord(use->second)));
    } else if (apply && !loops.empty()) {
      // The loops around it are not affine.
      auto inputs = llvm::map_to_vector(op.getOperands(), [&](Value input) {
        return Num(code, values.lookupOrDefault(input));
      });
      values.map(op.getResult(0),
                 code.get(grid::evaluate(apply.getMap(), inputs).front()));
    } else {
      Operation *copy = code.builder.clone(op, values);
      if (&op == kernel.combiner)
        allowReordering(copy);
    }
  }
  code.builder.setLoc(outer);
}

LogicalResult KernelDistributor::inlineStatement(const Tile &tile,
                                                 const Holders &holders) {
  code.builder.setInsertionPointToStart(parallel.getBody());
  auto locals =
      llvm::map_to_vector(holders, [&](const Holder &holder) -> Value {
        return LocalOp::create(code.builder, holder.buffer);
      });
  Subgrid subgrid(code, plan, tile);
  ValueRange processor = parallel.getBody()->getArguments();
  Tile share = subgrid.getShare(
      subgrid.mirror({Num(code, processor[0]), Num(code, processor[1])}));

  StmtOp statement = kernel.op;
  code.builder.setInsertionPoint(statement);
  Nums steps(share.first.size(), 0);
  Nums loops = share.first;
  auto loop = statement->getParentOfType<scf::ForOp>();
  for (const Digit &digit : llvm::reverse(plan.digits)) {
    if (digit.place != Place::Local ||
        share.count[digit.loop].getLiteral() == 1)
      continue;
    if (!agrees(share.count[digit.loop], loop) || !parallel->isAncestor(loop))
      return failure();
    steps[digit.loop] = Num(code, loop.getInductionVar());
    loops[digit.loop] = loops[digit.loop] + steps[digit.loop];
    loop = loop->getParentOfType<scf::ForOp>();
  }
  for (auto [source, found] :
       llvm::zip_equal(kernel.source, statement.getCoordinates()))
    if (!agrees(evaluate(source, loops), Num(code, found)))
      return failure();
  emitInstance(locals, share, steps, loops);
  return success();
}

LogicalResult KernelDistributor::emitMove(const Tile &whole) {
  if (parallel
          .walk([&](StmtOp other) {
            return other == kernel.op ? WalkResult::advance()
                                      : WalkResult::interrupt();
          })
          .wasInterrupted())
    return failure();
  auto getWords = [&](const View &view) {
    Box words = getBox(view, kernel.problem, whole);
    for (auto [first, axis] : llvm::zip_equal(words.first, view.axes))
      first = first + evaluate(axis.origin, whole.first);
    return words;
  };
  Box from = getWords(kernel.views.front());
  MoveOp::create(code.builder, kernel.views.front().array,
                 code.getMixed(from.first), code.getMixed(from.size),
                 kernel.views.back().array,
                 code.getMixed(getWords(kernel.views.back()).first));
  parallel.erase();
  return success();
}

LogicalResult KernelDistributor::run() {
  auto step = parallel ? dyn_cast<StepOp>(parallel->getParentOp()) : nullptr;
  if (!step || parallel.getCurve() != Curve::None ||
      step.getStaticTime().size() !=
          kernel.sequence.size() + plan.numTimeDigits)
    return failure();
  Nums time = code.getNums(step.getMixedTime());
  anchors.assign(plan.numTimeDigits + 1, step);
  for (unsigned depth : llvm::reverse(llvm::seq(plan.numTimeDigits))) {
    Value index = time[kernel.sequence.size() + depth].getValue();
    anchors[depth] = index ? scf::getForInductionVarOwner(index).getOperation()
                           : anchors[depth + 1];
    if (!anchors[depth] || !anchors[depth]->isAncestor(anchors[depth + 1]))
      return failure();
  }

  code.builder.setLoc(dropNames(kernel.op->getLoc()));
  code.builder.setInsertionPoint(anchors.front());
  Nums loops(kernel.bounds.size());
  for (auto [entry, value] : llvm::zip_first(kernel.sequence, time)) {
    if (auto loop = dyn_cast<AffineDimExpr>(entry))
      loops[loop.getPosition()] = value;
    if (!agrees(evaluate(entry, loops), value))
      return failure();
  }
  if (kernel.isDirect())
    return emitMove(getWhole(kernel, loops));
  allocate();
  if (failed(
          enter(0, getWhole(kernel, loops), {}, Holders(kernel.views.size()))))
    return failure();
  for (Value buffer : buffers)
    FreeOp::create(code.builder, buffer);
  kernel.op->erase();
  return success();
}

LogicalResult distribute(NestOp nest, const Hierarchy &hierarchy) {
  FailureOr<std::vector<Task>> tasks = getLegalTasks(nest, hierarchy);
  if (failed(tasks))
    return failure();
  StmtOp stray;
  {
    RoundCode code(OpBuilder::atBlockBegin(nest.getBody()), nest.getLoc());
    for (const Kernel *kernel : getKernels(*tasks))
      std::ignore = KernelDistributor(code, *kernel, hierarchy).run();
    code.builder.setInsertionPointToEnd(nest.getBody());
  }
  nest.walk([&](StmtOp statement) { stray = statement; });
  if (stray)
    return stray.emitOpError(
        "is run by loops that disagree with its domain and "
        "mapping; after editing those, run --grid-tile and "
        "--grid-parallelize again");
  IRRewriter rewriter(nest.getContext());
  nest.walk([&](StepOp step) {
    rewriter.inlineBlockBefore(step.getBody(), step);
    step.erase();
  });
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, nest);
  return success();
}

} // namespace mlir::grid::tiling

//===- Lower.cpp - From tilings to messages -------------------------------===//

#include "gridloom/Accelerator/Lower.h"

#include "Array.h"

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/CSE.h"

#include <deque>

namespace mlir::grid::tiling {

/// The buffer of each array, in the outermost store.
using Homes = DenseMap<Value, Value>;

namespace {
/// Emits the loops over time of one kernel, and what moves in them.
class KernelEmitter {
public:
  KernelEmitter(RoundCode &code, const Kernel &kernel, const Plan &plan)
      : code(code), kernel(kernel), plan(plan), innermost(kernel.views.size()) {
  }

  void run(const Homes &homes, const Tile &whole);

private:
  Value allocate(const Carriage &carriage, StringRef suffix,
                 ArrayRef<int64_t> shape);
  void addCarriage(const Movement &movement, const Homes &homes);
  void bringIn(const Carriage &carriage);
  void takeOut(const Carriage &carriage);
  void enter(unsigned depth, const Tile &tile, Num follows);

  RoundCode &code;
  const Kernel &kernel;
  const Plan &plan;
  std::deque<Carriage> carriages;
  /// For each operand.
  SmallVector<const Carriage *> innermost;
  SmallVector<Value> buffers;
  NameScope names;
};
} // namespace

Value KernelEmitter::allocate(const Carriage &carriage, StringRef suffix,
                              ArrayRef<int64_t> shape) {
  const Movement &movement = carriage.movement;
  ImplicitLocOpBuilder &builder = code.builder;
  StringAttr store;
  if (!plan.reachesProcessors(movement))
    store =
        builder.getStringAttr(plan.hierarchy.getMemoryName(movement.memory));
  auto array = cast<MemRefType>(kernel.views[movement.operand].array.getType());
  return buffers.emplace_back(AllocOp::create(
      builder,
      builder.getType<BufferType>(shape, array.getElementType(), store),
      builder.getStringAttr(
          names.claim(carriage.operand.name + "_" + suffix.str()))));
}

void KernelEmitter::addCarriage(const Movement &movement, const Homes &homes) {
  const Carriage *&last = innermost[movement.operand];
  Carriage &carriage =
      carriages.emplace_back(code, kernel, plan, movement, last,
                             homes.at(kernel.views[movement.operand].array));
  last = &carriage;
  carriage.buffer =
      allocate(carriage,
               plan.reachesProcessors(movement)
                   ? "tile"
                   : plan.hierarchy.getMemoryName(movement.memory),
               movement.shape);
  if (movement.isRelayed)
    carriage.transit = allocate(carriage, "transit", movement.shape);
  if (carriage.operand.isOutput && !movement.chains.empty()) {
    Sizes slice = movement.shape;
    if (!slice.empty())
      slice[movement.cut] = movement.thickness;
    carriage.inbox = allocate(carriage, "inbox", slice);
  }
}

// Some processor has to post the words between two stores, and any will do.
void KernelEmitter::bringIn(const Carriage &carriage) {
  if (plan.reachesProcessors(carriage.movement))
    return carriage.operand.isOutput ? prime(carriage, kernel.combiner)
                                     : feed(carriage);
  if (carriage.operand.isFetched)
    code.round({0, 1}, {0, 1}, [&](Num, Num) {
      carriage.slide(carriage.held, {});
      carriage.fetch(carriage.held, carriage.getFresh(carriage.held),
                     carriage.buffer, {});
    });
}

void KernelEmitter::takeOut(const Carriage &carriage) {
  if (plan.reachesProcessors(carriage.movement))
    return drain(carriage, kernel.combiner);
  code.round({0, 1}, {0, 1}, [&](Num, Num) {
    carriage.writeBack(carriage.held, carriage.getFresh(carriage.held),
                       carriage.buffer);
  });
}

void KernelEmitter::enter(unsigned depth, const Tile &tile, Num follows) {
  auto here = llvm::make_filter_range(carriages, [&](const Carriage &each) {
    return each.movement.depth == depth;
  });
  for (Carriage &carriage : here) {
    carriage.held = tile;
    carriage.follows = follows;
    bringIn(carriage);
  }
  if (depth == plan.numTimeDigits) {
    compute(code, kernel, plan, innermost, tile);
  } else {
    const Digit &digit = plan.digits[depth];
    Num count = tile.count[digit.loop];
    bool isEven = count.getLiteral().value_or(-1) % digit.stride == 0;
    code.loop(plan.problem.loops[digit.loop].name + "_" +
                  plan.hierarchy.getLevelName(digit.level),
              divideUp(count, digit.stride), [&](Num index) {
                Tile inner = tile;
                Num skipped = index * digit.stride;
                inner.first[digit.loop] = tile.first[digit.loop] + skipped;
                inner.count[digit.loop] =
                    isEven ? digit.stride : min(count - skipped, digit.stride);
                enter(depth + 1, inner, index > 0);
              });
  }
  for (const Carriage &carriage : llvm::reverse(here))
    if (carriage.operand.isOutput)
      takeOut(carriage);
}

void KernelEmitter::run(const Homes &homes, const Tile &whole) {
  for (const Movement &movement : plan.movements)
    addCarriage(movement, homes);
  enter(0, whole, 0);
  for (Value buffer : buffers)
    FreeOp::create(code.builder, buffer);
}

namespace {
struct TaskEmitter {
  /// `loops` has the value of each sequential loop around `task`.
  void emit(const Task &task, Nums loops);

  RoundCode &code;
  const Hierarchy &hierarchy;
  const Homes &homes;
  DenseMap<const Kernel *, Tiling> tilings;
};
} // namespace

static Range evaluate(const Bounds &bounds, ArrayRef<Num> loops) {
  Range range{evaluate(bounds.lower.front(), loops),
              evaluate(bounds.upper.front(), loops)};
  for (AffineExpr lower : llvm::drop_begin(bounds.lower))
    range.first = max(range.first, evaluate(lower, loops));
  for (AffineExpr upper : llvm::drop_begin(bounds.upper))
    range.end = min(range.end, evaluate(upper, loops));
  return range;
}

void TaskEmitter::emit(const Task &task, Nums loops) {
  if (!task.kernel) {
    loops.resize(std::max<size_t>(loops.size(), task.depth + 1));
    Range range = evaluate(task.bounds, loops);
    return code.loop(task.name, range.first, range.end, [&](Num value) {
      loops[task.depth] = value;
      for (const Task &inner : task.body)
        emit(inner, loops);
    });
  }
  const Kernel &kernel = *task.kernel;
  code.builder.setLoc(dropNames(kernel.op->getLoc()));
  loops.resize(kernel.bounds.size());
  Tile whole{loops, Nums(loops.size(), 1)};
  Num runs = evaluate(kernel.presence, loops);
  for (auto [index, bounds] : llvm::enumerate(kernel.bounds)) {
    if (bounds.lower.empty())
      continue;
    Range range = evaluate(bounds, loops);
    whole.first[index] = range.first;
    whole.count[index] = range.end - range.first;
    runs = both(runs, whole.count[index] > 0);
  }
  Plan plan(kernel.problem, hierarchy, tilings.at(&kernel));
  code.when(runs, [&] { KernelEmitter(code, kernel, plan).run(homes, whole); });
}

static LogicalResult lowerNest(NestOp nest, const Hierarchy &hierarchy,
                               const Homes &homes) {
  FailureOr<std::vector<Task>> tasks = findTasks(nest);
  if (failed(tasks))
    return failure();
  DenseMap<const Kernel *, Tiling> tilings;
  for (const Kernel *kernel : getKernels(*tasks)) {
    FailureOr<Tiling> tiling = kernel->getTiling(hierarchy);
    if (failed(tiling))
      return failure();
    tilings[kernel] = std::move(*tiling);
  }
  RoundCode code(OpBuilder(nest), nest.getLoc());
  TaskEmitter emitter{code, hierarchy, homes, std::move(tilings)};
  for (const Task &task : *tasks)
    emitter.emit(task, {});
  return success();
}

/// Moves out of `nest` the arrays and the values that its statements share.
static void hoistShared(NestOp nest) {
  nest.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<StmtOp>(op))
      return WalkResult::skip();
    if (op->getNumResults() == 0 ||
        (op->getParentOp() != nest && !op->hasTrait<OpTrait::ConstantLike>()))
      return WalkResult::advance();
    op->moveBefore(nest);
    return WalkResult::skip();
  });
}

static Homes emitHomes(func::FuncOp function, StringAttr store) {
  Homes homes;
  NameScope names;
  auto builder = OpBuilder::atBlockBegin(&function.front());
  for (Value array : getArrays(function)) {
    std::string name = names.claim(getName(array));
    Location location = dropNames(array.getLoc());
    if (Operation *definition = array.getDefiningOp())
      builder.setInsertionPointAfter(definition);
    if (!array.getDefiningOp<memref::AllocOp>()) {
      homes[array] = HomeOp::create(builder, location, array, store);
      continue;
    }
    auto type = cast<MemRefType>(array.getType());
    auto [first, last] = getLifetime(array);
    if (!first)
      continue;
    builder.setInsertionPoint(first);
    homes[array] = AllocOp::create(
        builder, getArrayLoc(name, getIdentifier(array), location),
        builder.getType<BufferType>(type.getShape(), type.getElementType(),
                                    store),
        builder.getStringAttr(name));
    builder.setInsertionPointAfter(last);
    FreeOp::create(builder, location, homes[array]);
  }
  return homes;
}

LogicalResult checkForStores(func::FuncOp function) {
  constexpr StringLiteral kRemedy = ", or use a machine without stores";
  for (Value array : getArrays(function))
    if (getLayout(array))
      return emitError(array.getLoc())
             << "'" << getName(array)
             << "' has a layout, but on this machine arrays live in a store; "
                "remove the layout"
             << kRemedy;
  WalkResult result = function.walk([&](Operation *op) -> WalkResult {
    if (isPrimitive(op))
      return emitError(op->getLoc())
             << "'" << op->getName()
             << "' needs its arrays on the processors, but on this machine "
                "they live in a store; write it as loops"
             << kRemedy;
    if (auto statement = dyn_cast<StmtOp>(op);
        statement && statement.getMapping())
      return emitError(op->getLoc())
             << "found a place and a time, but a machine with stores takes a "
                "tiling; write one such as 'd0:8 | d0:16@row | d1:64'"
             << kRemedy;
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

LogicalResult lowerTilings(func::FuncOp function) {
  if (failed(checkForStores(function)))
    return failure();
  MLIRContext *context = function.getContext();
  context->loadDialect<memref::MemRefDialect, scf::SCFDialect>();
  Hierarchy hierarchy = getHierarchy(function);
  getMachine(function).setCapacity(getMemory(function));
  auto nests = llvm::to_vector(function.getOps<NestOp>());
  llvm::for_each(nests, hoistShared);
  Homes homes =
      emitHomes(function, StringAttr::get(context, hierarchy.getMemoryName(0)));
  for (NestOp nest : nests) {
    if (failed(lowerNest(nest, hierarchy, homes)))
      return failure();
    nest.erase();
  }
  function.walk([](memref::AllocOp temporary) { temporary.erase(); });
  IRRewriter rewriter(context);
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, function);
  return success();
}

} // namespace mlir::grid::tiling

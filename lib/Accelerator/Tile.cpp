//===- Tile.cpp - From a mapping to steps over boxes ----------------------===//

#include "Subgrid.h"

#include "gridloom/Accelerator/Stages.h"
#include "gridloom/Dialect/Names.h"
#include "gridloom/Lowering/Stages.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::grid::tiling {

namespace {
/// Emits the loops of one kernel, from the outside in.
struct KernelTiler {
  void emitTimes(const Tile &tile, Nums time, unsigned depth) const;
  void emitStep(const Tile &tile, ArrayRef<Num> time) const;
  /// `loops` are the instance's, as far as digit `depth`.
  void emitLocal(const Tile &share, Nums loops, unsigned depth) const;

  RoundCode &code;
  const Kernel &kernel;
  ReusePlan plan;
};
} // namespace

void KernelTiler::emitTimes(const Tile &tile, Nums time, unsigned depth) const {
  if (depth == plan.numTimeDigits)
    return emitStep(tile, time);
  const Digit &digit = plan.digits[depth];
  code.loop(plan.problem.loops[digit.loop].name + "_" +
                plan.hierarchy.getLevelName(digit.level),
            countParts(tile, digit), [&](Num index) {
              time.push_back(index);
              emitTimes(getPart(tile, digit, index), time, depth + 1);
            });
}

void KernelTiler::emitStep(const Tile &tile, ArrayRef<Num> time) const {
  ImplicitLocOpBuilder &builder = code.builder;
  OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToStart(
      StepOp::create(builder, code.getMixed(time)).getBody());
  Subgrid subgrid(code, plan, tile);
  Position processor;
  for (auto [axis, name] : llvm::enumerate(getProcessorNames(2))) {
    int64_t used = plan.used[axis];
    int64_t end = plan.isMirrored[axis]
                      ? getSide(plan.hierarchy.machine.grid, axis)
                      : used;
    auto loop = affine::AffineForOp::create(builder, end - used, end);
    loop->setAttr(GridDialect::kAxisAttr,
                  builder.getAttr<AxisAttr>(Curve::None, axis));
    setGivenName(loop.getInductionVar(), name);
    processor[axis] = {code, loop.getInductionVar()};
    builder.setInsertionPointToStart(loop.getBody());
  }
  Position here = subgrid.mirror(processor);
  Tile share = subgrid.getShare(here);
  code.when(subgrid.isActive(here), [&] { emitLocal(share, share.first, 0); });
}

void KernelTiler::emitLocal(const Tile &share, Nums loops,
                            unsigned depth) const {
  if (depth == plan.digits.size())
    return code.when(evaluate(kernel.guard, loops), [&] {
      auto coordinates =
          llvm::map_to_vector(kernel.source, [&](AffineExpr loop) {
            return code.get(evaluate(loop, loops));
          });
      code.builder.clone(*kernel.op)->setOperands(coordinates);
    });
  const Digit &digit = plan.digits[depth];
  if (digit.place != Place::Local)
    return emitLocal(share, loops, depth + 1);
  code.loop(plan.problem.loops[digit.loop].name, share.count[digit.loop],
            [&](Num step) {
              loops[digit.loop] = loops[digit.loop] + step;
              emitLocal(share, loops, depth + 1);
            });
}

/// `loops` has the value of each sequential loop around `task`.
static void emitTask(RoundCode &code, const Hierarchy &hierarchy,
                     const Task &task, Nums loops) {
  if (!task.kernel) {
    loops.resize(std::max<size_t>(loops.size(), task.depth + 1));
    Range range = evaluate(task.bounds, loops);
    return code.loop(task.name, range.first, range.end, [&](Num value) {
      loops[task.depth] = value;
      for (const Task &inner : task.body)
        emitTask(code, hierarchy, inner, loops);
    });
  }
  const Kernel &kernel = *task.kernel;
  code.builder.setLoc(dropNames(kernel.op->getLoc()));
  loops.resize(kernel.bounds.size());
  Tile whole = getWhole(kernel, loops);
  Num runs = evaluate(kernel.presence, loops);
  for (Num count : whole.count)
    runs = both(runs, count > 0);
  auto time = llvm::map_to_vector<4>(kernel.sequence, [&](AffineExpr entry) {
    return evaluate(entry, loops);
  });
  code.when(runs, [&] {
    KernelTiler{code, kernel, {kernel.problem, hierarchy, kernel.tiling}}
        .emitTimes(whole, time, 0);
  });
}

LogicalResult tile(NestOp nest, const Hierarchy &hierarchy) {
  FailureOr<std::vector<Task>> tasks = getLegalTasks(nest, hierarchy);
  if (failed(tasks))
    return failure();
  for (const Kernel *kernel : getKernels(*tasks)) {
    StmtOp op = kernel->op;
    op.setDomainAttr(kernel->domain);
    op.setPath(kernel->path);
  }
  return rebuildNest(nest, [&](const Cursor &cursor) {
    RoundCode code(*cursor.builder, nest.getLoc());
    for (const Task &task : *tasks)
      emitTask(code, hierarchy, task, {});
    return success();
  });
}

} // namespace mlir::grid::tiling

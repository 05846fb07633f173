//===- Sequence.cpp - What runs in order around the tilings ---------------===//
//
// After Allen and Kennedy. Statements on a cycle of dependences keep a loop in
// common if the cycle crosses it. Any other loop moves in, to each statement.
//
//===----------------------------------------------------------------------===//

#include "Sequence.h"

#include "DependenceGraph.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"

namespace mlir::grid::tiling {

/// A wavefront over `loop` and the next, if they are the last two of the only
/// statement in `cycle` and the next could not run side by side on its own.
static AffineExpr findWavefront(const Model &model,
                                const DependenceGraph &cycle, unsigned loop) {
  constexpr int64_t kSteepest = 8;
  Exprs loops =
      model.statements[cycle.getStatements().front()].domain.getDims();
  auto isWavefront = [&](AffineExpr entry) {
    return cycle.isWavefront(TimeRow(model.statements.size(), entry));
  };
  if (cycle.getStatements().size() > 1 || loop + 2 != loops.size() ||
      isWavefront(loops[loop]))
    return {};
  for (int64_t slope = 1; slope <= kSteepest; ++slope)
    if (AffineExpr wave = loops[loop] * slope + loops.back(); isWavefront(wave))
      return wave;
  return {};
}

/// Where one statement adds into overlapping words, as in `Out[2 x + s]`, the
/// shortest loop that orders some of its updates, forward or backward.
static AffineExpr findTap(const Model &model, const DependenceGraph &cycle) {
  const Statement &statement = model.statements[cycle.getStatements().front()];
  if (cycle.getStatements().size() > 1 || !getAccumulator(statement) ||
      std::ranges::count(statement.reads, statement.writes.front().array,
                         &Access::array) > 1)
    return {};
  AffineExpr best;
  int64_t least = std::numeric_limits<int64_t>::max();
  for (auto [loop, range] :
       llvm::zip_equal(statement.domain.getDims(), statement.getRanges()))
    for (AffineExpr entry : {loop, -loop})
      if (TimeRow row(model.statements.size(), entry);
          range.size() < least && cycle.allows(row) && cycle.carries(row))
        std::tie(best, least) = std::pair(entry, range.size());
  return best;
}

/// Extends the `times` of the statements in `graph` until nothing crosses.
static void addTimes(const Model &model, const DependenceGraph &graph,
                     MutableArrayRef<Exprs> times) {
  MLIRContext *context = model.nest->getContext();
  std::vector<DependenceGraph> cycles = graph.getCycles();
  for (auto [turn, cycle] : llvm::enumerate(cycles)) {
    auto append = [&](AffineExpr entry) {
      for (unsigned statement : cycle.getStatements())
        times[statement].push_back(entry);
    };
    if (cycles.size() > 1)
      append(getAffineConstantExpr(static_cast<int64_t>(turn), context));
    std::optional<unsigned> loop =
        cycle.hasCrossingFlow() ? cycle.findCarryingLoop() : std::nullopt;
    if (!loop)
      continue;
    AffineExpr entry = findTap(model, cycle);
    if (!entry)
      entry = findWavefront(model, cycle, *loop);
    if (!entry)
      entry = getAffineDimExpr(*loop, context);
    append(entry);
    addTimes(model, cycle.after(TimeRow(times.size(), entry)), times);
  }
}

/// The loops that move the output of `statement`. Instances that differ in
/// those may be in different tiles of it.
static AffineMap getOutputLoops(const Statement &statement) {
  Exprs loops;
  for (auto [depth, loop] : llvm::enumerate(statement.domain.getDims()))
    if (!statement.writes.empty() &&
        statement.writes.front().subscripts.isFunctionOfDim(depth))
      loops.push_back(loop);
  return AffineMap::get(statement.getDepth(), 0, loops,
                        statement.op->getContext());
}

/// Starts the `times` with the tile loops, in the source's order. Returns what
/// those leave of `graph`.
static const DependenceGraph &addTileLoops(const Model &model,
                                           const DependenceGraph &graph,
                                           MutableArrayRef<Exprs> times) {
  MLIRContext *context = model.nest->getContext();
  auto depths =
      llvm::map_to_vector(model.statements, [](const Statement &each) {
        return getNumTileLoops(each.op);
      });
  const DependenceGraph *rest = &graph;
  for (unsigned depth = 0;
       llvm::any_of(depths, [&](unsigned own) { return own > depth; });
       ++depth) {
    TimeRow places(times.size(), getAffineConstantExpr(0, context));
    TimeRow loops = places;
    for (auto [index, statement] : llvm::enumerate(model.statements)) {
      if (depths[index] >= depth)
        times[index].push_back(places[index] = getAffineConstantExpr(
                                   statement.path[depth], context));
      if (depths[index] > depth)
        times[index].push_back(loops[index] = getAffineDimExpr(depth, context));
    }
    rest = &rest->after(places).after(loops);
  }
  return *rest;
}

static FailureOr<std::vector<Task>> findTasks(const Model &model) {
  if (failed(checkLevels(model.nest)))
    return failure();
  ArrayRef<Statement> statements = model.statements;
  auto places = llvm::map_to_vector(statements, getOutputLoops);
  SmallVector<Exprs> times(statements.size());
  DependenceGraph graph(model, places,
                        DependenceGraph::Crossing::AllButUpdates);
  addTimes(model, addTileLoops(model, graph, times), times);
  for (auto [statement, time] : llvm::zip_equal(statements, times))
    if (statement.getMapping())
      time.assign(statement.getMapping().getSequence());
  // A kernel that lengthens its sequence is formed again, as its mapping will
  // form it.
  while (true) {
    FailureOr<std::vector<Task>> tasks = formTasks(
        statements, times, getMemory(NestOp(model.nest).getParentOp()));
    if (failed(tasks) || WorkBudget::isSpent())
      return failure();
    bool isSettled = true;
    for (const Kernel *kernel : getKernels(*tasks)) {
      const Statement *own =
          std::ranges::find(statements, kernel->op, &Statement::op);
      Exprs &time = times[own - statements.begin()];
      isSettled &= time.size() == kernel->sequence.size();
      time = kernel->getSequence();
    }
    if (isSettled)
      return tasks;
  }
}

FailureOr<std::vector<Task>> findTasks(NestOp nest) {
  WorkBudget budget(getWorkLimit(nest));
  FailureOr<std::vector<Task>> tasks;
  std::ignore = runUntilSpent(nest, [&](NestOp) {
    if (FailureOr<Model> model = Model::get(nest); succeeded(model))
      tasks = findTasks(*model);
    return LogicalResult(tasks);
  });
  if (WorkBudget::isSpent())
    return reportTooIntricate(nest.getLoc());
  return tasks;
}

} // namespace mlir::grid::tiling

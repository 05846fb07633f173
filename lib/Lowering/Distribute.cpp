//===- Distribute.cpp - From statements to code and transfers -------------===//

#include "Communication.h"
#include "Nests.h"
#include "Tidy.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Lowering/Stages.h"
#include "gridloom/Polyhedral/Accesses.h"

#include "llvm/ADT/StringMap.h"

namespace mlir::grid {

namespace {
struct Step {
  StepOp op;
  LoopContext context;
  Exprs time;
};
} // namespace

/// Finds the steps of the nest. If `executed` is given, it gets the time, the
/// processor and the coordinates of all that the loops run of each statement.
static FailureOr<SmallVector<Step, 0>>
findSteps(const Model &model, llvm::StringMap<IntSet> *executed) {
  unsigned length = getTimeLength(model.statements);
  AffineExpr zero = getAffineConstantExpr(0, model.nest->getContext());
  SmallVector<Step, 0> steps;
  auto visit = [&](Operation *op, const LoopContext &context) -> WalkResult {
    if (auto step = dyn_cast<StepOp>(op)) {
      std::optional<Exprs> time = context.express(step.getMixedTime());
      if (!time || time->size() > length)
        return op->emitOpError("expects a time that is affine in the loops "
                               "around it, and no longer than the mappings'");
      time->resize(length, zero);
      steps.push_back({step, context, *time});
      return executed ? WalkResult::advance() : WalkResult::skip();
    }
    auto statement = dyn_cast<StmtOp>(op);
    if (!statement)
      return WalkResult::advance();
    std::optional<Exprs> coordinates =
        context.express(getAsOpFoldResult(statement.getCoordinates()));
    ParallelOp parallel = context.parallel;
    if (!coordinates || !parallel || !statement.getDomain() ||
        !statement.getMapping() || !isa<StepOp>(parallel->getParentOp()) ||
        parallel.getCurve() != statement.getMappingAttr().getCurve())
      return op->emitOpError("must stand in the 'grid.parallel' of a step, "
                             "with a domain, and coordinates that are affine "
                             "in its loops");
    IntSet points = context.domain.image(
        join(steps.back().time, context.getProcessor(), *coordinates));
    auto [entry, isNew] = executed->try_emplace(statement.getLabel(), points);
    if (!isNew)
      entry->second = entry->second | points;
    return WalkResult::advance();
  };
  if (failed(walkLoops(model.nest, visit)))
    return failure();
  return steps;
}

/// The loops are kept as they are, so they must run each statement just where
/// and when its mapping says.
static LogicalResult checkLoops(const Model &model) {
  unsigned length = getTimeLength(model.statements);
  llvm::StringMap<IntSet> executed;
  if (failed(findSteps(model, &executed)))
    return failure();
  for (const Statement &statement : model.statements) {
    StmtOp op = statement.op;
    MappingAttr mapping = statement.getMapping();
    const IntSet &points = executed[op.getLabel()];
    unsigned first = length + getNumCoordinates(mapping.getCurve());
    Exprs processor = points.getDims(length, first - length);
    Exprs coordinates = points.getDims(first, statement.getDepth());
    IntSet mapped =
        statement.domain.preimage(points.getNumDims(), coordinates)
            .whereEqual(processor, applyMap(mapping.getPlace(), coordinates))
            .whereEqual(points.getDims(0, length),
                        getTime(mapping, coordinates, processor, length));
    if (!mapped.isSubsetOf(points) || !points.isSubsetOf(mapped))
      return op.emitOpError("is run by loops that disagree with its domain and "
                            "mapping; after editing those, run --grid-tile and "
                            "--grid-parallelize again");
  }
  return success();
}

/// Emits the moves that have `time`, if there are any.
static void emitExchange(OpBuilder &builder, Curve curve,
                         ArrayRef<Family> families, ArrayRef<AffineExpr> time,
                         ValueRange variables, const IntSet &known) {
  OpBuilder::InsertionGuard restore(builder);
  ExchangeOp exchange;
  for (const Family &family : families) {
    Moves moves = family.moves.at(time, known);
    if (moves.points.isEmpty())
      continue;
    if (!exchange) {
      exchange = ExchangeOp::create(builder, family.location, curve);
      builder.setInsertionPointToStart(exchange.getBody());
    }
    emitTransfer(builder, family.location, family.kind, family.array, moves,
                 variables, known);
  }
}

static LogicalResult emitTransfers(const Model &model) {
  NestOp nest = model.nest;
  FailureOr<SmallVector<Step, 0>> steps = findSteps(model, nullptr);
  if (failed(steps))
    return failure();

  Communication communication = planCommunication(model);
  Curve curve = model.statements.front().getMapping().getCurve();
  OpBuilder builder(nest.getContext());
  for (Step &step : *steps) {
    builder.setInsertionPoint(step.op);
    for (Phase phase : {kBeforeStep, kAfterStep}) {
      emitExchange(builder, curve, communication.families,
                   join(step.time, builder.getAffineConstantExpr(phase)),
                   step.context.variables, step.context.domain);
      builder.setInsertionPointAfter(step.op);
    }
    step.op->getBlock()->getOperations().splice(
        step.op->getIterator(), step.op.getBody()->getOperations());
    step.op.erase();
  }
  builder.setInsertionPointToEnd(nest.getBody());
  emitExchange(builder, curve, communication.families,
               builder.getAffineConstantExpr(communication.end), {},
               IntSet::universe(nest.getContext(), 0));
  nest.walk(inlineStatement);
  eraseDeadIndices(nest);
  return success();
}

LogicalResult distribute(NestOp nest) {
  FailureOr<Model> model = Model::get(nest);
  if (failed(model) || failed(checkMapping(*model)))
    return failure();
  if (model->statements.empty())
    return success();
  if (failed(checkLoops(*model)) || failed(emitTransfers(*model)))
    return failure();
  tidy(nest);
  return success();
}

LogicalResult distributeUnchecked(Model &model) {
  if (failed(emitTiles(model)) || failed(parallelize(model.nest)))
    return failure();
  FailureOr<Model> tiled = Model::getForCopy(model.nest, model);
  return success(succeeded(tiled) && succeeded(emitTransfers(*tiled)));
}

} // namespace mlir::grid

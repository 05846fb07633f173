//===- Prepare.cpp - The nests that are to be tiled -----------------------===//

#include "Prepare.h"
#include "../../Space/Sequence.h"
#include "Residence.h"

#include "gridloom/Canonical/IndexByOutput.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Fusion/BoxNest.h"
#include "gridloom/Fusion/Glue.h"
#include "gridloom/Fusion/Split.h"
#include "gridloom/Polyhedral/SetContext.h"
#include "gridloom/Rewrites/Rewrites.h"

namespace mlir::grid::tiling {

/// A mapping orders its statement among the others of the nest, and a fused
/// nest has its windows, so those stay whole.
static LogicalResult splitNests(func::FuncOp function) {
  SetContext sets;
  SetContext::Scope scope(sets);
  for (NestOp nest : llvm::to_vector(function.getOps<NestOp>())) {
    SmallVector<StmtOp> statements;
    nest.walk([&](StmtOp statement) { statements.push_back(statement); });
    if (statements.size() < 2 || isOnProcessors(nest) ||
        llvm::any_of(statements, [](StmtOp statement) {
          return statement.getMapping() || getNumTileLoops(statement) > 0 ||
                 getInitialValue(statement);
        }))
      continue;
    FailureOr<std::vector<Task>> tasks = findTasks(nest);
    if (failed(tasks))
      return failure();
    if (tasks->size() > 1)
      fusion::splitNest(nest, *tasks);
  }
  return success();
}

/// A loop that is divided in the output would have to run in sequence.
static void indexNestsByOutput(func::FuncOp function) {
  SetContext sets;
  SetContext::Scope scope(sets);
  auto keepsLoops = [](StmtOp statement) {
    Attribute tiling = statement.getTilingAttr();
    bool hasFactors = tiling && !isa<DataflowAttr>(tiling);
    return statement.getMapping() || hasFactors ||
                   getNumTileLoops(statement) > 0
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  for (NestOp nest : llvm::to_vector(function.getOps<NestOp>()))
    if (isPlain(nest) && !isOnProcessors(nest) &&
        !nest.walk(keepsLoops).wasInterrupted())
      indexByOutput(nest);
}

/// Spares the processors each copy that the stores can make themselves.
static void makeCopiesDirect(const NestTasks &tasks) {
  for (const std::vector<Task> &own : tasks) {
    for (Kernel *kernel : getKernels(own)) {
      if (kernel->isDirect() || !kernel->canBeDirect() ||
          kernel->op.getTiling() || fusion::isPinned(kernel->op))
        continue;
      kernel->op->setAttr(GridDialect::kDirectAttr,
                          UnitAttr::get(kernel->op.getContext()));
      kernel->problem.operands.clear();
    }
  }
}

FailureOr<NestTasks> prepareNests(func::FuncOp function,
                                  const SearchOptions &options) {
  bool isFree = options.keep != Keep::Nowhere;
  splitArgmaxes(function);
  fusion::splitLookups(function);
  if (options.reassociate)
    for (NestOp nest : function.getOps<NestOp>())
      if (!isOnProcessors(nest))
        nest.walk([](StmtOp statement) { statement.setReassociate(true); });
  if (failed(splitNests(function)))
    return failure();
  indexNestsByOutput(function);
  if (isFree)
    fusion::renameVersions(function);
  if (isFree && fusion::inlineProducers(function) && options.onFolded)
    options.onFolded();
  fusion::foldFills(function);
  if (isFree)
    fusion::eliminateCopies(function);

  FailureOr<NestTasks> tasks = findTasksThatFit(function);
  auto renewAfter = [&](FailureOr<bool> hasChanged) {
    if (failed(hasChanged))
      tasks = failure();
    else if (*hasChanged)
      tasks = findTasksThatFit(function);
  };
  if (succeeded(tasks) && isFree)
    renewAfter(chooseTimeTiles(function, *tasks));
  if (succeeded(tasks))
    renewAfter(chooseResidences(function, *tasks, isFree));
  if (succeeded(tasks))
    makeCopiesDirect(*tasks);
  return tasks;
}

} // namespace mlir::grid::tiling

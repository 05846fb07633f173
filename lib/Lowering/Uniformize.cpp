//===- Uniformize.cpp - Which route each transfer takes -------------------===//

#include "Patterns.h"
#include "Router.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"

namespace mlir::grid {

static bool isOneHop(Operation *transfer) {
  auto halo = dyn_cast<HaloOp>(transfer);
  return halo &&
         llvm::count(halo.getOffset(), 0) + 1 == std::ssize(halo.getOffset()) &&
         std::abs(llvm::sum_of(halo.getOffset())) == 1;
}

static Route getRoute(TransferOpInterface transfer) {
  std::optional<Route> requested = getRequestedRoute(transfer);
  if (requested == Route::Homes)
    return Route::Direct;
  if (requested && requested != Route::Mixed)
    return *requested;
  if (!isa<BroadcastOp, AllGatherOp>(*transfer))
    return Route::Direct;
  return !requested &&
                 getObjective(transfer->getParentOfType<func::FuncOp>()) ==
                     Objective::Depth
             ? Route::Tree
             : Route::Pipeline;
}

/// Routes the transfers of `nest` that `isChosen`. Halos between neighbours
/// join the pipelines of their array, so that a word crosses no link twice.
static LogicalResult
routeChosen(NestOp nest, Route route,
            function_ref<bool(TransferOpInterface)> isChosen) {
  DenseSet<Value> arrays;
  nest.walk([&](TransferOpInterface transfer) {
    if (!isOneHop(transfer) && isChosen(transfer))
      arrays.insert(transfer.getArray());
  });
  if (arrays.empty())
    return success();
  FailureOr<Activity> activity = Activity::get(nest);
  if (failed(activity))
    return failure();

  SmallVector<const Transfer *> chosen;
  for (const Transfer &transfer : activity->transfers) {
    TransferOpInterface op = transfer.op;
    if (!arrays.contains(op.getArray()) || !isChosen(op) ||
        (route == Route::Tree && isOneHop(op)))
      continue;
    if (failed(checkPattern(op, transfer.moves)))
      return failure();
    chosen.push_back(&transfer);
  }
  routeTransfers(*activity, chosen, route);
  return success();
}

LogicalResult uniformize(NestOp nest) {
  return routeChosen(nest, Route::Pipeline, [](TransferOpInterface transfer) {
    return getRoute(transfer) == Route::Pipeline;
  });
}

LogicalResult finishRoutes(NestOp nest) {
  if (failed(routeChosen(nest, Route::Pipeline, [](auto transfer) {
        return getRequestedRoute(transfer) == Route::Pipeline;
      })))
    return failure();
  return routeChosen(nest, Route::Tree, [](TransferOpInterface transfer) {
    return getRoute(transfer) == Route::Tree;
  });
}

void explainRoutes(NestOp nest) {
  nest.walk([](TransferOpInterface transfer) {
    Route route = getRoute(transfer);
    if (isa<HaloOp>(*transfer) || route == Route::Pipeline)
      return;
    InFlightDiagnostic remark = emitRemark(transfer.getLoc());
    remark << "the " << getPurpose(transfer).getValue()
           << " is not uniformized, since ";
    if (Route requested = getRequestedRoute(transfer).value_or(Route::Mixed);
        requested != Route::Mixed)
      remark << "it is to go 'via " << stringifyRoute(requested) << "'";
    else if (route == Route::Tree)
      remark << "a tree has less depth";
    else
      remark << "its words have no distant users to share links; a pipeline "
                "would add depth and save little energy";
  });
}

} // namespace mlir::grid

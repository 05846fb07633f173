//===- Reassociation.cpp - When reordered sums would pay ------------------===//

#include "Reassociation.h"
#include "Tuning.h"

#include "gridloom/Analysis/Legality.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

bool hasUnmappedFloatArithmetic(func::FuncOp function) {
  return function
      .walk([](StmtOp statement) {
        return !statement.getMapping() &&
                       llvm::any_of(*statement.getBody(),
                                    llvm::IsaPred<arith::AddFOp, arith::MulFOp>)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Whether a nest has a sum that must keep its order, and that crosses
/// processors or leaves most idle.
static bool hasWaitingSum(const PlacedNest &placed, Goal goal) {
  SetContext::Scope scope(placed.nest.sets);
  const Model &model = placed.nest.getModel();
  WorkBudget budget(getOptionalWorkLimit(model.nest));
  return llvm::any_of(
      findAccumulations(model, /*reassociate=*/true),
      [&](const Accumulation &sum) {
        AffineMap place = placed.placement.maps[sum.statement];
        return !mayReorder(sum.combiner, /*reassociate=*/false) &&
               (sum.isSpreadBy(place) ||
                getSpread(place,
                          placed.nest.profile->getRanges(sum.statement)) *
                        kTuning.notableGain <
                    static_cast<double>(goal.processors));
      });
}

bool isHeldBackBySums(const Solution &solution, Goal goal) {
  Metrics total = solution.getSum();
  auto gainsBy = [&](function_ref<bool(const PlacedNest &)> counts) {
    Metrics least = total;
    for (auto [search, candidate] : solution.nests) {
      const PlacedNest &placed = search->getPlaced();
      if (!counts(placed))
        continue;
      least.steps -= candidate->getCost().steps;
      for (unsigned statement : llvm::seq(placed.nest.anchors.size()))
        least.steps += placed.nest.profile->getOps(statement) /
                       static_cast<double>(goal.processors);
    }
    return goal.getValue(least) * kTuning.notableGain < goal.getValue(total);
  };
  return gainsBy([](const PlacedNest &) { return true; }) &&
         gainsBy([&](const PlacedNest &placed) {
           return hasWaitingSum(placed, goal);
         });
}

std::string describeGain(Objective objective, double gain) {
  return llvm::formatv(
      "with --reassociate, which lets floating-point sums "
      "round differently, {0} would be about {1:f1} times less",
      Goal{objective, 1}.getName(), gain);
}

} // namespace mlir::grid

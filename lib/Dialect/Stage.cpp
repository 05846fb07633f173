//===- Stage.cpp - How far a function has been compiled -------------------===//

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

/// The stage that the ops of `function` belong to, with Normal standing for
/// Mapped too. Nothing if it has neither loops nor messages to tell by.
static std::optional<Stage> getStageOfOps(func::FuncOp function) {
  if (!function.getOps<CoreOp>().empty())
    return Stage::Code;
  bool hasStatements = false;
  bool hasSteps = false;
  bool hasProcessors = false;
  bool hasTransfers = false;
  WalkResult result = function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<HomeOp, RoundOp>(op) ||
        (isa<AllocOp>(op) && !op->getParentOfType<NestOp>()))
      return WalkResult::interrupt();
    hasStatements |= isa<StmtOp>(op);
    hasSteps |= isa<StepOp>(op);
    hasProcessors |= isa<ParallelOp>(op);
    hasTransfers |= isa<ExchangeOp, FetchOp, WriteBackOp, MoveOp>(op);
    return WalkResult::advance();
  });
  if (result.wasInterrupted())
    return Stage::Messages;
  if (hasSteps)
    return hasProcessors ? Stage::Placed : Stage::Tiled;
  if (hasProcessors || hasTransfers)
    return Stage::Distributed;
  return hasStatements ? std::optional(Stage::Normal) : std::nullopt;
}

/// Whether `function` does nothing but reduce and scan, and so needs no nests.
static bool onlyCombines(func::FuncOp function) {
  auto ops = llvm::make_pointer_range(function.getOps());
  return llvm::any_of(ops, isCombining) && function.getNumResults() == 0 &&
         llvm::all_of(ops, [](Operation *op) {
           return isCombining(op) || op->hasTrait<OpTrait::ConstantLike>() ||
                  isa<memref::AllocOp, memref::GetGlobalOp, func::ReturnOp>(op);
         });
}

static bool isMapped(func::FuncOp function) {
  WalkResult unmapped = function.walk([](StmtOp statement) {
    return statement.getMapping() ? WalkResult::advance()
                                  : WalkResult::interrupt();
  });
  bool isBehindStores = hasStores(function);
  return function->hasAttr(GridDialect::kMachineAttr) &&
         !unmapped.wasInterrupted() &&
         llvm::all_of(getArrays(function), [&](Value array) {
           if (isBehindStores && getResidence(array))
             return true;
           return getLayout(array) && (!isBehindStores || isTemporary(array));
         });
}

Stage getStage(func::FuncOp function) {
  auto recorded = function->getAttrOfType<StageAttr>(GridDialect::kStageAttr);
  if (recorded && recorded.getValue() > Stage::Mapped)
    return recorded.getValue();
  std::optional<Stage> stage = getStageOfOps(function);
  if (stage > Stage::Mapped)
    return *stage;
  bool hasNests = !function.getOps<NestOp>().empty();
  if (!hasNests && !function->hasAttr(GridDialect::kWordsAttr) &&
      !onlyCombines(function))
    return Stage::Source;
  if (!isMapped(function))
    return Stage::Normal;
  // The stages that have nothing to work on count as done.
  if (stage)
    return Stage::Mapped;
  return hasNests || !getArrays(function).empty() ? Stage::Distributed
                                                  : Stage::Messages;
}

void setStage(func::FuncOp function, Stage stage) {
  function->setAttr(GridDialect::kStageAttr,
                    StageAttr::get(function.getContext(), stage));
}

LogicalResult verifyStage(func::FuncOp function, Stage stage) {
  constexpr StringLiteral kRemedy =
      "; correct 'grid.stage', or remove it to let the ops decide";
  std::optional<Stage> found = getStageOfOps(function);
  auto refuse = [&] {
    return emitError(function.getLoc(), "this function is said to be in the ")
           << getStageName(stage) << " stage, but ";
  };
  if (found && *found != (stage <= Stage::Mapped ? Stage::Normal : stage))
    return refuse() << "its ops are those of the " << getStageName(*found)
                    << " stage" << kRemedy;
  if (found == Stage::Code || stage <= Stage::Mapped)
    return success();
  if (stage == Stage::Code)
    return refuse() << "holds no 'grid.core'" << kRemedy;
  if (!function->hasAttr(GridDialect::kMachineAttr))
    return refuse() << "names no machine" << kRemedy;
  return success();
}

std::string getStageName(Stage stage) {
  std::string name = stringifyStage(stage).str();
  name.front() = llvm::toUpper(name.front());
  return name;
}

} // namespace mlir::grid

//===- Algorithms.cpp - From primitives to rounds -------------------------===//

#include "Emitters.h"

#include "gridloom/Dialect/Combining.h"
#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Model.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid {

LogicalResult checkPrimitive(Operation *op) {
  // An option may have made the machine systolic since the op was verified.
  if (isCombining(op))
    return Combining(op).verifyRoute();
  if (getMachine(op).isSystolic())
    return emitError(op->getLoc())
           << stringifyAlgorithm(*getAlgorithm(op))
           << " sends over long distances, which a systolic machine has no "
              "links for; use --machine=spatial";
  if (!isa<func::FuncOp>(op->getParentOp()))
    return op->emitOpError("must stand at the top of the function");
  std::optional<Curve> curve;
  for (Value array : getPrimitiveArrays(op)) {
    LayoutAttr layout = getLayout(array);
    if (!cast<MemRefType>(array.getType()).hasStaticShape() ||
        (layout &&
         std::exchange(curve, layout.getCurve()).value_or(layout.getCurve()) !=
             layout.getCurve()))
      return op->emitOpError("expects arrays of static shapes, whose layouts "
                             "all use (row, col) or all one curve");
  }
  if (auto pram = dyn_cast<PramOp>(op))
    if (std::optional<std::string> obstacle = findObstacle(pram))
      return op->emitOpError("cannot run in parallel, because ") << *obstacle;
  return success();
}

/// Returns whether more batches would take less memory.
static bool emit(const OpBuilder &start, Operation *op, const Setting &setting,
                 int64_t batches) {
  op->getContext()->loadDialect<cf::ControlFlowDialect, math::MathDialect>();
  PrimitiveCode code(start, op, setting);
  if (auto pram = dyn_cast<PramOp>(op))
    return emitPram(code, pram, batches) > 1;
  if (llvm::any_of(getPrimitiveArrays(op), [](Value array) {
        return cast<MemRefType>(array.getType()).getNumElements() == 0;
      }))
    return false;
  TypeSwitch<Operation *>(op)
      .Case([&](SortOp sort) { emitSort(code, sort); })
      .Case([&](SelectOp select) { emitSelect(code, select); })
      .Case([&](FftOp fft) { emitFft(code, fft); })
      .Case([&](MatmulOp matmul) {
        if (matmul.getAlgorithm() == Algorithm::Cannon)
          emitCannon(code, matmul);
        else
          emitStrassen(code, matmul);
      })
      .Default([&](Operation *) { emitCombining(code, op); });
  return false;
}

namespace {
struct Fit {
  int64_t batches = 1;
  Footprint peak;
};
} // namespace

/// Emits the rounds into a scratch block, and doubles the number of batches
/// until their buffers fit.
static Fit findFit(Operation *op, Setting setting) {
  for (Fit fit;; fit.batches *= 2) {
    WorkBudget budget(kWorkPerStatement);
    Block scratch;
    OpBuilder builder(op->getContext());
    builder.setInsertionPointToEnd(&scratch);
    for (auto &[array, home] : setting.homes)
      home.buffer = UnrealizedConversionCastOp::create(builder, op->getLoc(),
                                                       home.type, ValueRange())
                        .getResult(0);
    bool canShrink = emit(builder, op, setting, fit.batches);
    Footprint held = fit.peak = {};
    for (Operation &each : scratch) {
      if (auto alloc = dyn_cast<AllocOp>(each))
        held += alloc.getType().getFootprint();
      else if (auto free = dyn_cast<FreeOp>(each))
        held -= free.getBuffer().getType().getFootprint();
      fit.peak.raiseTo(held);
    }
    if (setting.room.holds(fit.peak) || !canShrink)
      return fit;
  }
}

Footprint getScratch(Operation *op, const Setting &setting) {
  return findFit(op, setting).peak;
}

LogicalResult lowerPrimitive(Operation *op, const Setting &setting) {
  int64_t batches = findFit(op, setting).batches;
  WorkBudget budget(kWorkPerStatement);
  emit(OpBuilder(op), op, setting, batches);
  if (WorkBudget::isSpent())
    return emitLimitError(op->getLoc())
           << "'" << op->getName()
           << "' has an array whose layout is too intricate to analyse; "
              "simplify it, or remove it to have one chosen";
  op->erase();
  return success();
}

} // namespace mlir::grid

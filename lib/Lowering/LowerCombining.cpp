//===- LowerCombining.cpp - From reductions and scans to rounds -----------===//

#include "LowerCombining.h"
#include "CombiningRounds.h"

#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

/// The smallest rectangle around the first `count` processors of Z-order.
static std::array<int64_t, 2> getPrefixSpan(Geometry grid, int64_t count) {
  int64_t rows = 0;
  int64_t cols = 0;
  while (rows < grid.rows && grid.positionOf(Curve::ZOrder, {rows, 0}) < count)
    ++rows;
  while (cols < grid.cols && grid.positionOf(Curve::ZOrder, {0, cols}) < count)
    ++cols;
  return {rows, cols};
}

CombiningPlan::CombiningPlan(Operation *op, LayoutAttr layout)
    : Combining(op, layout) {
  MachineOp machine = getMachine(op);
  span = curve == Curve::None
             ? std::array{members[0], members[1]}
             : getPrefixSpan(machine.getGeometry(), members[0]);
  along = {line != Line::Row && span[0] > 1, line != Line::Col && span[1] > 1};
  bool prefersPipeline =
      machine.isSystolic() ||
      getObjective(op->getParentOfType<func::FuncOp>()) == Objective::Energy;
  if (route ? route == Route::Tree : !prefersPipeline)
    return;
  // Chains along the rows and then a column do not follow Z-order.
  bool needsZOrder = along[0] && along[1] && (isa<ScanOp>(op) || !commutes());
  form = needsZOrder ? Form::RelayedTree : Form::Chain;
}

int64_t CombiningPlan::getNumLevels() const {
  return llvm::Log2_64_Ceil(
      std::max(along[0] ? span[0] : 1, along[1] ? span[1] : 1));
}

int64_t CombiningPlan::getFanIn() const {
  if (!along[0] || !along[1])
    return 1;
  return form == Form::Tree ? 3 : 2;
}

int64_t CombiningPlan::getNumSlots() const {
  return isa<ScanOp>(op) && form != Form::Chain ? getNumLevels() * getFanIn()
                                                : 1;
}

int64_t getCombiningWords(Operation *op) {
  CombiningPlan plan(op, getLayout(op->getOperand(0)));
  if (plan.isTrivial())
    return 0;
  return (plan.getNumSlots() + (isa<AllReduceOp>(op) ? 0 : 1)) *
         plan.getPayloadWords();
}

LogicalResult lowerCombining(Operation *op, Value home) {
  // The layout of an argument or a constant has moved to its home.
  auto homeOp = home.getDefiningOp<HomeOp>();
  CombiningPlan plan(op, homeOp ? homeOp.getLayout()
                                : getLayout(op->getOperand(0)));
  // An option may have made the machine systolic since the op was verified.
  if (failed(plan.verifyRoute()))
    return failure();
  if (!plan.isTrivial()) {
    CombiningRounds rounds(plan, home);
    if (plan.form == CombiningPlan::Form::Chain)
      emitChains(rounds);
    else
      emitTree(rounds);
    if (isa<ReduceOp>(op))
      rounds.round(rounds.pair(0, 0),
                   rounds.pair(plan.along[0] ? 1 : plan.span[0],
                               plan.along[1] ? 1 : plan.span[1]),
                   rounds.pair(1, 1), [&](CombiningRounds::Pair) {
                     rounds.copy(rounds.total, rounds.home);
                   });
    rounds.finish();
  }
  op->erase();
  return success();
}

} // namespace mlir::grid

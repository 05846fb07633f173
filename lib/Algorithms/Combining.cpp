//===- Combining.cpp - The form that a reduction or scan takes ------------===//

#include "Array.h"
#include "CombiningRounds.h"
#include "CurveTrees.h"
#include "Emitters.h"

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

/// Adds a stage to the tree for each tier that divides the members, so that
/// only one message leaves each of the tier's rectangles.
static void followTiers(CombiningPlan &plan, ArrayRef<Tier> tiers) {
  for (const Tier &tier : tiers) {
    std::array size = {plan.along[0] ? tier.size.rows : 1,
                       plan.along[1] ? tier.size.cols : 1};
    if (plan.origin.row % size[0] != 0 || plan.origin.col % size[1] != 0 ||
        ((!plan.along[0] || size[0] >= plan.span[0]) &&
         (!plan.along[1] || size[1] >= plan.span[1])))
      return;
    CombiningPlan::Stage &inner = plan.stages.back();
    inner.count = {size[0] / inner.pitch[0], size[1] / inner.pitch[1]};
    plan.stages.push_back({size});
  }
}

CombiningPlan::CombiningPlan(const Combining &combining)
    : Combining(combining) {
  MachineOp machine = getMachine(op);
  span = curve == Curve::None
             ? std::array{members[0], members[1]}
             : getPrefixSpan(machine.getGeometry(), members[0]);
  along = {line != Line::Row && span[0] > 1, line != Line::Col && span[1] > 1};
  bool isSquare = along[0] && along[1];
  // A scan or a non-commutative reduction must combine in Z-order, which rules
  // out both row-then-column chains and stages by tier.
  bool needsZOrder = isSquare && collects() && (isa<ScanOp>(op) || !commutes());
  if (!algorithm && !needsZOrder && !isa<ScanOp>(op))
    followTiers(*this, machine.getDescription().tiers);
  // With tiers, chains on a square would cross a boundary in every row.
  bool prefersPipeline =
      machine.isSystolic() ||
      (getObjective(op->getParentOfType<func::FuncOp>()) == Objective::Energy &&
       (!isSquare || stages.size() == 1));
  if (algorithm || (route ? route == Route::Tree : !prefersPipeline))
    return;
  form = needsZOrder ? Form::RelayedTree : Form::Chain;
}

int64_t CombiningPlan::getNumLevels(const Stage &stage) const {
  int64_t most = 1;
  for (unsigned axis : {0, 1}) {
    int64_t count = llvm::divideCeilSigned(span[axis], stage.pitch[axis]);
    if (along[axis])
      most = std::max(most, stage.count ? std::min((*stage.count)[axis], count)
                                        : count);
  }
  return llvm::Log2_64_Ceil(most);
}

int64_t CombiningPlan::getFanIn() const {
  if (!along[0] || !along[1])
    return 1;
  return form == Form::Tree ? 3 : 2;
}

int64_t CombiningPlan::getNumSlots() const {
  return isa<ScanOp>(op) && form != Form::Chain
             ? getNumLevels(stages.front()) * getFanIn()
             : 1;
}

static void emitOnRectangle(PrimitiveCode &code, const CombiningPlan &plan) {
  if (!plan.along[0] && !plan.along[1] && !plan.into)
    return;
  CombiningRounds rounds(code, plan);
  if (plan.form == CombiningPlan::Form::Chain)
    emitChains(rounds);
  else
    emitQuadrantTree(rounds);
  if (isa<ReduceOp>(plan.op) && !plan.into)
    rounds.round(
        {0, 0},
        {plan.along[0] ? 1 : plan.span[0], plan.along[1] ? 1 : plan.span[1]},
        {1, 1}, [&](Pair) { rounds.copy(rounds.total, rounds.home); });
}

static void emitAlongCurve(PrimitiveCode &code, const Combining &combining) {
  Operation *op = combining.op;
  Span span{combining.curve, combining.members.front()};
  SmallVector<Words> homes;
  SmallVector<Words> fields;
  for (Value array : op->getOperands()) {
    homes.push_back(Array(code, array).getWords());
    fields.push_back(code.allocate("total",
                                   homes.back().getType().getElementType(),
                                   combining.getPayloadWords()));
  }
  auto forEachWord = [&](int64_t members,
                         function_ref<void(ArrayRef<Num>, Num)> body) {
    ArrayRef<int64_t> shape = homes.front().getType().getShape();
    code.round(span, {0, members}, [&](Num) {
      code.forEachPoint(
          shape, [&](ArrayRef<Num> slot) { body(slot, flatten(slot, shape)); });
    });
  };
  auto combine = [&](ArrayRef<Num> left, ArrayRef<Num> right) -> Nums {
    return {{code, combining.combine(code.builder, code.get(left[0]),
                                     code.get(right[0]))}};
  };

  Records records(code, fields);
  Tree tree{.span = span, .bitsPerLevel = 1};
  forEachWord(span.count, [&](ArrayRef<Num> slot, Num flat) {
    for (auto [field, home] : llvm::zip_equal(fields, homes))
      field[flat] = home(slot);
  });
  if (isa<ScanOp>(op))
    scanExclusive(code, span, records, [&](ArrayRef<Num> a, ArrayRef<Num> b) {
      return combining.heads ? combineSegments(combine, a, b) : combine(a, b);
    });
  if (isa<ReduceOp, AllReduceOp>(op))
    tree.reduce(code, records, combine);
  if (isa<ReplicateOp, AllReduceOp>(op))
    tree.broadcast(code, records);
  forEachWord(isa<ReduceOp>(op) ? 1 : span.count,
              [&](ArrayRef<Num> slot, Num flat) {
                homes.front()(slot) = fields.front()[flat];
              });
}

void emitCombining(PrimitiveCode &code, Operation *op) {
  Combining combining(
      op, [&](Value array) { return code.setting.homes.at(array).layout; });
  if (combining.followsCurve())
    emitAlongCurve(code, combining);
  else
    emitOnRectangle(code, CombiningPlan(combining));
}

} // namespace mlir::grid

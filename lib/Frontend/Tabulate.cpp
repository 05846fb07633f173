//===- Tabulate.cpp - Integers that pass through floats -------------------===//
//
// Rounding makes it unsafe to reason about such arithmetic, as in `int(i *
// 0.3)`. So it is evaluated for each value of the integer, and an affine
// expression is accepted only if it gives all the same results.
//
//===----------------------------------------------------------------------===//

#include "Tabulate.h"

#include "gridloom/Dialect/Arithmetic.h"

#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::grid::frontend {

static constexpr int64_t kMaxValues = 1 << 16;
static constexpr size_t kMaxOps = 32;
static constexpr int64_t kMaxDivisor = 1 << 12;

namespace {
/// The ops from one integer, through floats, to another.
struct Slice {
  static std::optional<Slice> get(Operation *last);
  std::optional<int64_t> evaluate(int64_t at) const;

  Value input;
  /// Each after those that it uses.
  SetVector<Operation *> ops;
};
} // namespace

std::optional<Slice> Slice::get(Operation *last) {
  Slice slice;
  slice.ops.insert(last);
  for (size_t next = 0; next < slice.ops.size(); ++next) {
    Operation *op = slice.ops[next];
    if (next == kMaxOps || !isScalarOp(op) || op->getNumResults() != 1)
      return std::nullopt;
    for (Value operand : op->getOperands()) {
      bool isInput = operand.getType().isIntOrIndex() &&
                     !matchPattern(operand, m_Constant());
      if (isInput ? slice.input && slice.input != operand
                  : !operand.getDefiningOp())
        return std::nullopt;
      if (isInput)
        slice.input = operand;
      else
        slice.ops.insert(operand.getDefiningOp());
    }
  }
  slice.ops = topologicalSort(slice.ops);
  return slice;
}

std::optional<int64_t> Slice::evaluate(int64_t at) const {
  llvm::SmallDenseMap<Value, Attribute, 16> values;
  values[input] = IntegerAttr::get(input.getType(), at);
  Attribute last;
  for (Operation *op : ops) {
    SmallVector<OpFoldResult, 1> results;
    if (failed(op->fold(llvm::map_to_vector<3>(
                            op->getOperands(),
                            [&](Value operand) { return values[operand]; }),
                        results)) ||
        results.empty())
      return std::nullopt;
    auto same = dyn_cast<Value>(results.front());
    last = same ? values.lookup(same) : cast<Attribute>(results.front());
    if (!last)
      return std::nullopt;
    values[op->getResult(0)] = last;
  }
  auto integer = dyn_cast<IntegerAttr>(last);
  if (!integer || !integer.getValue().isSignedIntN(32))
    return std::nullopt;
  return integer.getValue().getSExtValue();
}

/// The least `offset` for which `(slope * k + offset) floordiv divisor` is
/// `table[k]`. With `isClamped`, the line is first clamped to the range between
/// the table's first and last values.
static std::optional<int64_t> findOffset(ArrayRef<int64_t> table, int64_t slope,
                                         int64_t divisor, bool isClamped) {
  auto [lowest, highest] = std::minmax(table.front(), table.back());
  int64_t least = std::numeric_limits<int64_t>::min();
  int64_t most = std::numeric_limits<int64_t>::max();
  for (auto [index, value] : llvm::enumerate(table)) {
    int64_t start = value * divisor - slope * static_cast<int64_t>(index);
    if (!isClamped || value != lowest)
      least = std::max(least, start);
    if (!isClamped || value != highest)
      most = std::min(most, start + divisor - 1);
    if (least > most || value < lowest || value > highest)
      return std::nullopt;
  }
  return least;
}

/// A line through `table`, over `position`, or null.
static AffineExpr fitLine(ArrayRef<int64_t> table, AffineExpr position,
                          bool isClamped) {
  // The slope is that between the first and the last step.
  ArrayRef<int64_t> steps = table;
  while (steps.size() > 2 && steps[0] == steps[1])
    steps = steps.drop_front();
  while (steps.size() > 2 && steps.back() == steps.end()[-2])
    steps = steps.drop_back();
  auto run = std::max<int64_t>(std::ssize(steps) - 1, 1);
  int64_t rise = steps.back() - steps.front();
  for (int64_t divisor = 1; divisor <= kMaxDivisor; ++divisor) {
    int64_t near = llvm::divideFloorSigned(rise * divisor, run);
    for (int64_t slope : {near, near + 1, near - 1})
      if (auto offset = findOffset(table, slope, divisor, isClamped))
        return (position * slope + *offset).floorDiv(divisor);
  }
  return {};
}

Formula tabulate(Operation *op, const Formulas &formulas,
                 const Domain &domain) {
  std::optional<Slice> slice = Slice::get(op);
  Formula input =
      slice && slice->input ? formulas.lookup(slice->input) : Formula();
  if (input.size() != 1)
    return {};
  Interval range = domain.getInterval(input.front().value);
  if (range.size() < 1 || range.size() > kMaxValues)
    return {};
  SmallVector<int64_t, 0> table;
  for (int64_t at = range.min; at <= range.max; ++at) {
    std::optional<int64_t> value = slice->evaluate(at);
    if (!value)
      return {};
    table.push_back(*value);
  }
  AffineExpr position = input.front().value - range.min;
  if (AffineExpr line = fitLine(table, position, /*isClamped=*/false))
    return {{{}, line}};
  auto [lowest, highest] = std::minmax(table.front(), table.back());
  AffineExpr line =
      lowest < highest ? fitLine(table, position, /*isClamped=*/true) : nullptr;
  if (!line)
    return {};
  auto constant = [&](int64_t value) {
    return getAffineConstantExpr(value, op->getContext());
  };
  return {{{{line - lowest}, {highest - line}}, line},
          {{{lowest - line - 1}}, constant(lowest)},
          {{{line - highest - 1}}, constant(highest)}};
}

} // namespace mlir::grid::frontend

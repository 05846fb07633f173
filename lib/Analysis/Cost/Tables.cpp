//===- Tables.cpp - The slots of a round, by row or by column -------------===//

#include "Tables.h"

namespace mlir::grid::cost {

// These bound the recursion of `refresh`, and the time of `getValue`.
static constexpr unsigned kMaxDepth = 256;
static constexpr unsigned kMaxLinearDepth = 8;

Tables::Tables(const Round &round, ArrayRef<int64_t> slots) : slots(slots) {
  for (auto [axis, axes] :
       llvm::zip_equal(round.axes, std::array{kRow, kColumn})) {
    tables[axis.variable] = {.axes = axes, .isLinear = true};
    define(axis.body);
  }
}

void Tables::define(const Compute &compute) {
  Table table{&compute, getAxes({compute.a, compute.b, compute.c})};
  table.isLinear =
      compute.opcode == Opcode::Add || compute.opcode == Opcode::Sub ||
      (compute.opcode == Opcode::Mul && !(find(compute.a) && find(compute.b)));
  for (Slot operand : {compute.a, compute.b, compute.c}) {
    if (const Table *other = find(operand)) {
      table.depth = std::max(table.depth, other->depth + 1);
      table.isLinear &= other->isLinear;
    }
  }
  if (compute.opcode == Opcode::Move || table.axes == kNeither ||
      table.depth > kMaxDepth)
    table.axes = kBoth;
  tables[compute.result] = std::move(table);
}

// Factorizing fails at an instruction of any other kind that assigns a slot, so
// those slots need no tables.
void Tables::define(const Code &code) {
  for (const Instruction &instruction : code) {
    if (const auto *compute = std::get_if<Compute>(&instruction.value)) {
      define(*compute);
    } else if (const auto *branch = std::get_if<Branch>(&instruction.value)) {
      define(branch->whenTrue);
      define(branch->whenFalse);
    } else if (const auto *loop = std::get_if<Loop>(&instruction.value)) {
      tables[loop->variable] = {};
      define(loop->body);
    }
  }
}

void Tables::setBox(ArrayRef<Progression> newBox) {
  box.assign(newBox);
  ++runs;
}

Axes Tables::getAxes(ArrayRef<Slot> list) const {
  unsigned axes = kNeither;
  for (Slot slot : list)
    if (const Table *table = find(slot))
      axes |= table->axes;
  return static_cast<Axes>(axes);
}

Tables::Values Tables::getValues(Slot slot) {
  auto found = tables.find(slot);
  if (found == tables.end())
    return {&slots[slot], 0};
  if (std::exchange(found->second.lastRun, runs) != runs)
    refresh(found->second);
  return {found->second.values.data(), 1};
}

void Tables::refresh(Table &table) {
  Progression side = box[table.axes - kRow];
  std::array inputs{side.first, static_cast<int64_t>(side.stride), side.count};
  std::array<Values, 3> operands{};
  if (const Compute *compute = table.compute) {
    for (auto [slot, operand, input] :
         llvm::zip_equal(std::array{compute->a, compute->b, compute->c},
                         operands, inputs)) {
      operand = getValues(slot);
      input = operand.stride == 0 ? slots[slot] : find(slot)->version;
    }
  }
  if (table.version > 0 && inputs == table.inputs)
    return;
  ++table.version;
  table.inputs = inputs;
  table.values.resize(side.count);
  auto [a, b, c] = operands;
  int64_t wraps = 0;
  for (int64_t k = 0; k < side.count; ++k)
    table.values[k] =
        table.compute ? evaluate(table.compute->opcode, a[k], b[k], c[k], wraps)
                      : side[k];
}

int64_t Tables::getValue(Slot slot, int64_t k) const {
  const Table *table = find(slot);
  if (!table)
    return slots[slot];
  if (!table->compute)
    return box[table->axes - kRow][k];
  int64_t wraps = 0;
  return evaluate(table->compute->opcode, getValue(table->compute->a, k),
                  getValue(table->compute->b, k), 0, wraps);
}

std::optional<std::pair<int64_t, int64_t>> Tables::solve(Slot condition) const {
  const Table &table = *find(condition);
  const Compute *compute = table.compute;
  if (!compute || table.depth > kMaxLinearDepth ||
      (compute->opcode != Opcode::Less && compute->opcode != Opcode::Equal))
    return std::nullopt;
  // The second operand less the first is `gap + slope * k`.
  int64_t gap = 0;
  int64_t slope = 0;
  for (Slot slot : {compute->a, compute->b}) {
    if (const Table *operand = find(slot); operand && !operand->isLinear)
      return std::nullopt;
    int64_t first = getValue(slot, 0);
    int64_t second = getValue(slot, 1);
    // Values this small cannot wrap within a grid.
    if (!llvm::isInt<38>(first) || !llvm::isInt<38>(second))
      return std::nullopt;
    gap = first - gap;
    slope = second - first - slope;
  }
  int64_t count = box[table.axes - kRow].count;
  bool isEquality = compute->opcode == Opcode::Equal;
  bool holdsFirst = isEquality ? gap == 0 : gap > 0;
  if (slope == 0)
    return {{0, holdsFirst ? count : 0}};
  if (isEquality)
    return {{-gap / slope, -gap / slope + (gap % slope == 0 ? 1 : 0)}};
  if (slope > 0)
    return {{llvm::divideCeilSigned(1 - gap, slope), count}};
  return {{0, llvm::divideCeilSigned(gap, -slope)}};
}

} // namespace mlir::grid::cost

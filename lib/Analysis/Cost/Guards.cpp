//===- Guards.cpp - How far along a row a failed condition stays false ----===//

#include "Control.h"

#include "llvm/ADT/DenseMap.h"

namespace mlir::grid::cost {
namespace {

class GuardFinder {
public:
  GuardFinder(const ControlProgram &program, Slot variable)
      : constants(program.constants), slopes({{variable, 1}}) {}

  void visit(Code &code);

private:
  /// What is assigned outside the code stays as it is.
  std::optional<int64_t> getSlope(Slot slot) const {
    return slopes.lookup_or(slot, 0);
  }
  std::optional<int64_t> infer(const Compute &compute) const;

  ArrayRef<std::optional<int64_t>> constants;
  DenseMap<Slot, std::optional<int64_t>> slopes;
  DenseMap<Slot, Guard> comparisons;
};

} // namespace

std::optional<int64_t> GuardFinder::infer(const Compute &compute) const {
  std::optional<int64_t> a = getSlope(compute.a);
  std::optional<int64_t> b = getSlope(compute.b);
  if (!a || !b || compute.opcode == Opcode::Move)
    return std::nullopt;
  if (*a == 0 && *b == 0 && getSlope(compute.c) == 0)
    return 0;
  std::optional<int64_t> slope;
  if (compute.opcode == Opcode::Add || compute.opcode == Opcode::Sub)
    slope = compute.opcode == Opcode::Add ? *a + *b : *a - *b;
  std::optional<int64_t> factor = constants[*a == 0 ? compute.a : compute.b];
  if (compute.opcode == Opcode::Mul && factor && llvm::isInt<32>(*factor))
    slope = *factor * (*a + *b);
  return slope && llvm::isInt<32>(*slope) ? slope : std::nullopt;
}

void GuardFinder::visit(Code &code) {
  for (Instruction &instruction : code) {
    if (auto *compute = std::get_if<Compute>(&instruction.value)) {
      std::optional<int64_t> a = getSlope(compute->a);
      std::optional<int64_t> b = getSlope(compute->b);
      if (a && b &&
          llvm::is_contained({Opcode::Less, Opcode::Equal}, compute->opcode))
        comparisons[compute->result] = {compute->a, compute->b, *b - *a,
                                        compute->opcode == Opcode::Equal};
      std::optional<int64_t> slope = infer(*compute);
      slopes[compute->result] = slope;
    } else if (auto *branch = std::get_if<Branch>(&instruction.value)) {
      if (branch->whenFalse.empty() && getSlope(branch->condition) == 0)
        branch->guard = Guard();
      else if (branch->whenFalse.empty() &&
               comparisons.contains(branch->condition))
        branch->guard = comparisons.at(branch->condition);
      visit(branch->whenTrue);
      visit(branch->whenFalse);
    }
  }
}

void findGuards(const ControlProgram &program, Axis &axis) {
  GuardFinder(program, axis.variable).visit(axis.body);
}

int64_t Guard::countFalseAhead(int64_t left, int64_t right) const {
  constexpr int64_t kForever = std::numeric_limits<int64_t>::max();
  // Values this small cannot wrap within a grid.
  if (!llvm::isInt<60>(left) || !llvm::isInt<60>(right))
    return 0;
  int64_t gap = left - right;
  if (slope == 0 || (isEquality ? (gap > 0) != (slope > 0) : slope < 0))
    return kForever;
  return isEquality ? (std::abs(gap) - 1) / std::abs(slope) : gap / slope;
}

} // namespace mlir::grid::cost

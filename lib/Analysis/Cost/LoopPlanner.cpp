//===- LoopPlanner.cpp - Decides how each loop is summed ------------------===//

#include "Variation.h"

namespace mlir::grid::cost {
namespace {

/// Reads code backwards. Each `visit` extends the variation of the code after
/// an instruction to include it, so an assignment eliminates its slot.
class LoopPlanner {
public:
  explicit LoopPlanner(const ControlProgram &program)
      : program(program), constants(program.constants) {}

  void visit(Code &code, Variation &variation) {
    for (Instruction &instruction : llvm::reverse(code))
      std::visit([&](auto &value) { visit(value, variation); },
                 instruction.value);
  }

private:
  LinearForm getForm(Slot slot) const {
    if (std::optional<int64_t> value = constants[slot])
      return DynamicAPInt(*value) * LinearForm{{kOne, DynamicAPInt(1)}};
    return {{slot, DynamicAPInt(1)}};
  }
  void addArbitrary(ArrayRef<Slot> slots, Variation &variation) const {
    for (Slot slot : slots)
      variation.addArbitrary(getForm(slot));
  }

  void visit(Work &, Variation &) {}
  void visit(CountAccess &, Variation &) {}
  void visit(RecordFootprint &, Variation &) {}
  void visit(NextLayer &, Variation &) {}
  void visit(UnknownCost &, Variation &) {}
  void visit(Compute &compute, Variation &variation);
  void visit(Apply &apply, Variation &variation);
  void visit(Send &send, Variation &variation);
  void visit(Branch &branch, Variation &variation);
  void visit(UnknownBranch &branch, Variation &variation);
  void visit(Loop &loop, Variation &variation);
  void visit(While &loop, Variation &variation);
  void visit(Round &round, Variation &variation);
  void visitSides(Code &first, Code &second, Variation &variation);
  void addLoopWithCarriedValues(Variation inner, ArrayRef<Slot> carried,
                                Variation &variation);

  const ControlProgram &program;
  ArrayRef<std::optional<int64_t>> constants;
  /// The loops of a processor around the code that is being visited.
  unsigned depth = 0;
};

} // namespace

void LoopPlanner::visit(Compute &compute, Variation &variation) {
  Slot result = compute.result;
  LinearForm a = getForm(compute.a);
  LinearForm b = getForm(compute.b);
  switch (compute.opcode) {
  // The interpreter notices when a value wraps, and then does not extrapolate.
  case Opcode::Wrap:
  case Opcode::Move:
    return variation.substitute(result, a);
  case Opcode::Add:
    return variation.substitute(result, a + b);
  case Opcode::Sub:
    return variation.substitute(result, a - b);
  case Opcode::Mul:
    if (constants[compute.a])
      return variation.substitute(result, getFactor(a, kOne) * b);
    if (constants[compute.b])
      return variation.substitute(result, getFactor(b, kOne) * a);
    variation.forget(result);
    return addArbitrary({compute.a, compute.b}, variation);
  case Opcode::FloorDiv:
  case Opcode::UnsignedDiv:
    return variation.divide(result, a,
                            static_cast<int64_t>(getFactor(b, kOne)));
  case Opcode::Min:
  case Opcode::Max:
    variation.substitute(result, {a, b});
    return variation.addPlane(a - b);
  case Opcode::Less:
  case Opcode::Equal:
    variation.substitute(result, {{}, getForm(kZero) - getForm(kOne)});
    return variation.addPlane(a - b);
  case Opcode::Select:
    variation.substitute(result, {b, getForm(compute.c)});
    return variation.addPlane(a);
  }
}

void LoopPlanner::visit(Apply &apply, Variation &variation) {
  variation.forget(apply.result);
  addArbitrary(apply.operands, variation);
}

void LoopPlanner::visit(Send &send, Variation &variation) {
  auto sizes =
      llvm::map_to_vector(send.sizes, [&](Slot size) { return getForm(size); });
  variation.addProduct(sizes);
  for (const LinearForm &size : sizes)
    variation.addPlane(size);
  addArbitrary(send.target, variation);
}

void LoopPlanner::visitSides(Code &first, Code &second, Variation &variation) {
  Variation other = variation;
  visit(first, variation);
  visit(second, other);
  variation.join(other);
}

void LoopPlanner::visit(Branch &branch, Variation &variation) {
  visitSides(branch.whenTrue, branch.whenFalse, variation);
  variation.addPlane(getForm(branch.condition));
}

void LoopPlanner::visit(UnknownBranch &branch, Variation &variation) {
  visitSides(branch.whenTrue, branch.whenFalse, variation);
}

/// Adds a loop that leaves values in `carried`, whose first values it reads.
void LoopPlanner::addLoopWithCarriedValues(Variation inner,
                                           ArrayRef<Slot> carried,
                                           Variation &variation) {
  for (Slot slot : carried)
    variation.forget(slot);
  addArbitrary(carried, variation);
  inner.makeArbitrary();
  variation.join(inner);
}

void LoopPlanner::visit(Loop &loop, Variation &variation) {
  Variation inner;
  depth += loop.holdsRounds ? 0 : 1;
  visit(loop.body, inner);
  depth -= loop.holdsRounds ? 0 : 1;
  if (loop.carried.empty())
    loop.plan = inner.getPlan(loop.variable);
  if (loop.carried.empty() && loop.holdsRounds &&
      loop.plan.kind != LoopPlan::Kind::Invariant)
    planRuns(loop);

  // Only an enclosing loop within the same round can use the symbolic sum.
  std::optional<int64_t> step = constants[loop.step];
  if (depth > 0 && loop.carried.empty() && step && *step > 0) {
    inner.sum(loop.variable, getForm(loop.lower), getForm(loop.upper), *step);
  } else {
    inner.forget(loop.variable);
    addArbitrary({loop.lower, loop.upper, loop.step}, inner);
  }
  // Steps on lanes are not polynomial in the trip count.
  if (loop.isLaneLoop)
    inner.addArbitrary(getForm(loop.upper) - getForm(loop.lower));
  if (!loop.carried.empty())
    return addLoopWithCarriedValues(std::move(inner), loop.carried, variation);
  loop.plan.inputs = inner.getSlots();
  if (depth == 0)
    inner.makeArbitrary();
  variation.join(inner);
}

void LoopPlanner::visit(While &loop, Variation &variation) {
  Variation inner;
  visit(loop.after, inner);
  addArbitrary(loop.condition, inner);
  visit(loop.before, inner);
  addLoopWithCarriedValues(std::move(inner), loop.carried, variation);
}

void LoopPlanner::visit(Round &round, Variation &variation) {
  findGuards(program, round.axes.back());
  Variation inner;
  for (Axis &axis : llvm::reverse(round.axes)) {
    visit(axis.body, inner);
    inner.forget(axis.variable);
    addArbitrary({axis.lower, axis.upper, axis.step}, inner);
  }
  inner.makeArbitrary();
  variation.join(inner);
}

void planLoops(ControlProgram &program) {
  Variation variation;
  LoopPlanner(program).visit(program.code, variation);
}

} // namespace mlir::grid::cost

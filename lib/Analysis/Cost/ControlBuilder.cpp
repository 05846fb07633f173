//===- ControlBuilder.cpp - Builds the code of a control program ----------===//

#include "ControlBuilder.h"

namespace mlir::grid::cost {

ControlBuilder::ControlBuilder() { open(Runs::AtMostOnce); }

void ControlBuilder::open(Runs runs) { scopes.emplace_back().runs = runs; }

ControlProgram ControlBuilder::finish() {
  program.code = close();
  return std::move(program);
}

Slot ControlBuilder::createSlot(size_t depth) {
  depths.push_back(depth);
  program.constants.emplace_back();
  return static_cast<Slot>(depths.size() - 1);
}

Slot ControlBuilder::getConstant(int64_t value) {
  auto [entry, isNew] = constants.try_emplace(value);
  if (isNew) {
    entry->second = createSlot(0);
    program.constants.back() = value;
  }
  return entry->second;
}

void ControlBuilder::addWork(const Work &work) {
  if (work.amount == 0 && work.issued == 0)
    return;
  Code &code = scopes.back().code;
  auto *last = code.empty() ? nullptr : std::get_if<Work>(&code.back().value);
  Work sum = work;
  if (last && last->reducedLoops == work.reducedLoops &&
      !llvm::AddOverflow(last->amount, work.amount, sum.amount) &&
      !llvm::AddOverflow(last->issued, work.issued, sum.issued))
    *last = sum;
  else
    append({work});
}

unsigned ControlBuilder::addFlow(const Flow &flow) {
  auto [entry, isNew] = flows.try_emplace(flow, flows.size());
  if (isNew)
    program.flows.push_back(flow);
  return entry->second;
}

/// The scope to hoist a computation to: outside as many loops as its operands
/// allow, but outside a branch only if that also leaves a loop.
size_t ControlBuilder::findScope(ArrayRef<Slot> operands) const {
  size_t depth = 0;
  for (Slot operand : operands)
    depth = std::max(depth, depths[operand]);
  while (depth + 1 < scopes.size() &&
         scopes[depth + 1].runs == Runs::AtMostOnce)
    ++depth;
  return depth;
}

Slot ControlBuilder::compute(Opcode opcode, Slot a, Slot b, Slot c) {
  Key key(opcode, a, b, c);
  size_t depth = findScope({a, b, c});
  for (Scope &scope : MutableArrayRef(scopes).take_front(depth + 1))
    if (auto found = scope.computed.find(key); found != scope.computed.end())
      return found->second;
  Slot result = createSlot(depth);
  scopes[depth].computed[key] = result;
  scopes[depth].code.push_back({Compute{opcode, result, a, b, c}});
  return result;
}

Slot ControlBuilder::apply(Operation *op, Apply::Function function,
                           ArrayRef<Slot> operands, bool isTotal) {
  size_t depth = isTotal ? findScope(operands) : scopes.size() - 1;
  Slot result = createSlot(depth);
  scopes[depth].code.push_back(
      {Apply{op, std::move(function), result, SmallVector<Slot, 2>(operands)}});
  return result;
}

} // namespace mlir::grid::cost

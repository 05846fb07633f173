//===- Scheduler.cpp - From a sequence of instances to a program ----------===//

#include "Scheduler.h"

#include <numeric>

namespace mlir::grid::core {

using Kind = Action::Kind;

Scheduler::Scheduler(const Graph &graph)
    : graph(graph), uses(countUses(graph.program)),
      sizes(graph.program.size()) {
  for (Id sum : graph.sums)
    if (sum != kNone)
      ++sizes[sum];
}

Id Scheduler::use(Id step) {
  if (values[step] != kNone)
    return values[step];
  return program.add(graph.program.getAction(step));
}

Id Scheduler::add(Id left, Id right) {
  Action action = graph.program.getAction(currentSum);
  action.isSum = true;
  return program.add(action, {left, right});
}

void Scheduler::flushPartial() {
  if (partial == kNone)
    return;
  Id &total = values[currentSum];
  total = total == kNone ? partial : add(total, partial);
  partial = kNone;
}

void Scheduler::addTerms(Id step) {
  Id sum = graph.sums[step];
  if (sum != currentSum)
    flushPartial();
  currentSum = sum;
  ArrayRef<Id> operands = graph.program.getOperands(step);
  auto [older, newer] = std::minmax(operands[0], operands[1]);
  // A sum's initial value goes straight into the total, so that the partial sum
  // does not have to wait for it.
  bool starts = !graph.continuesSum(step, newer) && values[sum] == kNone;
  for (Id term : {older, newer}) {
    if (graph.continuesSum(step, term))
      continue;
    Id value = use(term);
    if (std::exchange(starts, false) && term == older)
      values[sum] = value;
    else if (partial == kNone)
      partial = value;
    else
      partial = add(partial, value);
  }
  states[step] = State::Added;
  if (--missing[sum] == 0)
    flushPartial();
}

void Scheduler::emit(Id step) {
  const Program &source = graph.program;
  SmallVector<Id, 3> operands;
  for (Id operand : source.getOperands(step))
    operands.push_back(use(operand));
  values[step] = program.add(source.getAction(step), operands);
  for (Id result = step + 1;
       result < source.size() && source.getKind(result) == Kind::Result;
       ++result) {
    values[result] = program.add({Kind::Result}, values[step]);
    states[result] = State::Whole;
  }
}

void Scheduler::schedule(Id step, bool isWhole) {
  tasks.push_back({step, isWhole});
  while (!tasks.empty()) {
    Task &task = tasks.back();
    ArrayRef<Id> operands = graph.program.getOperands(task.step);
    State &state = states[task.step];
    // Literals and scratch cells are made where they are used.
    if (state == State::Whole || operands.empty()) {
      tasks.pop_back();
    } else if (task.numReady < operands.size()) {
      Id operand = operands[task.numReady++];
      if (states[operand] != State::Whole &&
          (task.isWhole || !graph.continuesSum(task.step, operand)))
        tasks.push_back({operand, true});
    } else {
      if (graph.sums[task.step] == kNone)
        emit(task.step);
      else if (state == State::Waiting)
        addTerms(task.step);
      if (task.isWhole || graph.sums[task.step] == kNone)
        state = State::Whole;
      tasks.pop_back();
    }
  }
}

const Program &Scheduler::run(ArrayRef<Id> sequence) {
  const Program &source = graph.program;
  program.restart(source.numInputs);
  values.assign(source.size(), kNone);
  std::iota(values.begin(), values.begin() + source.numInputs, 0);
  states.assign(source.size(), State::Waiting);
  missing = sizes;
  for (Id step : sequence) {
    if (uses[step] == 0)
      continue;
    if (graph.sums[step] != currentSum)
      flushPartial();
    schedule(step, /*isWhole=*/false);
  }
  for (Id output : source.outputs)
    schedule(output, /*isWhole=*/true);
  for (Id output : source.outputs)
    program.outputs.push_back(use(output));
  return program;
}

} // namespace mlir::grid::core

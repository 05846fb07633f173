//===- Runs.cpp - What tells the iterations of a loop of rounds apart -----===//

#include "Control.h"

#include "llvm/ADT/DenseSet.h"

namespace mlir::grid::cost {
namespace {

/// Collects the slots that code reads and assigns.
struct Uses {
  void visit(const Code &code) {
    for (const Instruction &instruction : code)
      visit(instruction);
  }
  void visit(const Instruction &instruction) {
    std::visit([&](const auto &value) { visit(value); }, instruction.value);
  }

  void visit(const Work &) {}
  void visit(const Touch &) {}
  void visit(const Hold &) {}
  void visit(const UnknownCost &) {}
  void visit(const Compute &compute) {
    reads.insert_range(std::array{compute.a, compute.b, compute.c});
    writes.insert(compute.result);
  }
  void visit(const Apply &apply) {
    reads.insert_range(apply.operands);
    writes.insert(apply.result);
  }
  void visit(const Send &send) {
    reads.insert_range(send.sizes);
    reads.insert_range(send.target);
  }
  void visit(const Branch &branch) {
    reads.insert(branch.condition);
    visit(branch.whenTrue);
    visit(branch.whenFalse);
  }
  void visit(const Choice &choice) {
    visit(choice.whenTrue);
    visit(choice.whenFalse);
  }
  void visit(const Loop &loop) {
    reads.insert_range(std::array{loop.lower, loop.upper, loop.step});
    visit(loop.body);
  }
  void visit(const While &loop) {
    reads.insert(loop.condition);
    visit(loop.before);
    visit(loop.after);
  }
  void visit(const Round &round) {
    for (const Axis &axis : round.axes) {
      reads.insert_range(std::array{axis.lower, axis.upper, axis.step});
      visit(axis.body);
    }
  }

  DenseSet<Slot> reads;
  DenseSet<Slot> writes;
};

} // namespace

void planRuns(Loop &loop) {
  Uses rest;
  std::vector<Compute> header;
  for (const Instruction &instruction : loop.body) {
    const auto *compute = std::get_if<Compute>(&instruction.value);
    if (compute && compute->opcode != Opcode::Move &&
        llvm::none_of(std::array{compute->a, compute->b, compute->c},
                      [&](Slot slot) { return rest.writes.contains(slot); }))
      header.push_back(*compute);
    else
      rest.visit(instruction);
  }
  if (rest.reads.contains(loop.variable))
    return;
  loop.plan.kind = LoopPlan::Kind::Runs;
  for (const Compute &compute : header)
    if (rest.reads.contains(compute.result))
      loop.plan.keys.push_back(compute.result);
  loop.plan.header = std::move(header);
}

} // namespace mlir::grid::cost

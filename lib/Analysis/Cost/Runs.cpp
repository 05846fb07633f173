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
  void visit(const CountAccess &) {}
  void visit(const RecordFootprint &) {}
  void visit(const NextLayer &) {}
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
  void visit(const UnknownBranch &branch) {
    visit(branch.whenTrue);
    visit(branch.whenFalse);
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

/// Splits the uses of a loop that has runs into those that decide the runs and
/// the others.
static void visitRuns(const Loop &loop, Uses &deciding, Uses &rest) {
  deciding.reads.insert_range(std::array{loop.lower, loop.upper, loop.step});
  const auto *header = loop.plan.header.begin();
  for (auto [place, instruction] : llvm::enumerate(loop.body)) {
    const auto *compute = std::get_if<Compute>(&instruction.value);
    if (compute && header != loop.plan.header.end() &&
        compute->result == header->result)
      deciding.visit(*header++);
    else if (llvm::is_contained(loop.plan.nested, place))
      visitRuns(std::get<Loop>(instruction.value), deciding, rest);
    else
      rest.visit(instruction);
  }
}

void planRuns(Loop &loop) {
  Uses deciding;
  Uses rest;
  LoopPlan plan = loop.plan;
  auto isFromRest = [&](Slot slot) { return rest.writes.contains(slot); };
  auto isNested = [&](const Loop &inner) {
    if (inner.plan.kind != LoopPlan::Kind::Runs)
      return false;
    Uses own;
    Uses others;
    visitRuns(inner, own, others);
    return llvm::none_of(own.reads, isFromRest);
  };
  for (auto [place, instruction] : llvm::enumerate(loop.body)) {
    const auto *compute = std::get_if<Compute>(&instruction.value);
    const auto *inner = std::get_if<Loop>(&instruction.value);
    if (compute && compute->opcode != Opcode::Move &&
        llvm::none_of(std::array{compute->a, compute->b, compute->c},
                      isFromRest)) {
      plan.header.push_back(*compute);
    } else if (inner && isNested(*inner)) {
      plan.nested.push_back(place);
      visitRuns(*inner, deciding, rest);
    } else {
      rest.visit(instruction);
    }
  }
  if (rest.reads.contains(loop.variable))
    return;
  plan.kind = LoopPlan::Kind::Runs;
  if (deciding.reads.contains(loop.variable))
    plan.allKeys.push_back(loop.variable);
  for (const Compute &compute : plan.header) {
    if (rest.reads.contains(compute.result))
      plan.keys.push_back(compute.result);
    else if (deciding.reads.contains(compute.result))
      plan.allKeys.push_back(compute.result);
  }
  plan.allKeys.append(plan.keys);
  loop.plan = std::move(plan);
}

} // namespace mlir::grid::cost

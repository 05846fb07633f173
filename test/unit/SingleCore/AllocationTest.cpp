//===- AllocationTest.cpp - Rewritten code computes the same values -------===//

#include "../../../lib/SingleCore/Optimizer/Annealing/Anneal.h"
#include "../../../lib/SingleCore/Optimizer/Annealing/Moves.h"
#include "../../../lib/SingleCore/Optimizer/CopyInserter.h"
#include "../../../lib/SingleCore/Optimizer/Exchange.h"
#include "../../../lib/SingleCore/Optimizer/Relaxation/Relaxation.h"
#include "gridloom/Machine/Core.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/Sequence.h"

#include <gtest/gtest.h>

#include <map>

namespace mlir::grid::core {

/// Interleaved sums of two kinds, among operations that neither commute nor
/// associate. Terms may be inputs, shared values or other sums.
static Program drawProgram(Random &random) {
  Program program;
  program.restart(1 + random.below(40));
  auto shared = llvm::to_vector(llvm::seq(program.numInputs));
  auto drawShared = [&] {
    return shared
        .end()[-1 - int64_t{random.below(1 + random.below(shared.size()))}];
  };
  auto compute = [&] {
    SmallVector<Id> operands(random.below(4));
    std::ranges::generate(operands, drawShared);
    return program.add({Action::Kind::Compute, 2 + program.size()}, operands);
  };
  std::vector<Id> totals(1 + random.below(6), kNone);
  uint32_t length = 2 << random.below(7);
  for (uint32_t count = 20 + random.below(150); count > 0; --count) {
    uint32_t sum = random.below(totals.size());
    Id term = random.below(8) == 0 ? drawShared() : compute();
    Id &total = totals[sum];
    total = total == kNone
                ? term
                : program.add({Action::Kind::Compute, sum % 2, /*isSum=*/true},
                              {total, term});
    if (random.below(length) > 0)
      continue;
    shared.push_back(std::exchange(total, kNone));
    program.outputs.push_back(compute());
  }
  // No step may be dead.
  for (Id value : llvm::drop_begin(shared, program.numInputs))
    program.outputs.push_back(program.add({Action::Kind::Copy}, value));
  for (Id total : totals)
    if (total != kNone)
      program.outputs.push_back(program.add({Action::Kind::Copy}, total));
  return program;
}

static uint64_t evaluateStep(Action action, ArrayRef<uint64_t> operands) {
  if (action.kind != Action::Kind::Compute)
    return operands.front();
  if (!action.isSum)
    return llvm::hash_combine(action.index, operands);
  return action.index == 0 ? operands[0] + operands[1]
                           : operands[0] ^ operands[1];
}

/// Runs the code on a memory, so a cell that is reused too early spoils it.
static std::vector<uint64_t> runOnCells(const Allocation &allocation) {
  const auto &[program, distances] = allocation;
  std::vector<uint32_t> cells = assignCells(getLifetimes(program), distances);
  std::map<uint32_t, uint64_t> memory;
  auto read = [&](ArrayRef<Id> steps) {
    std::vector<uint64_t> values;
    for (Id step : steps)
      values.push_back(memory[cells[step]]);
    return values;
  };
  for (Id step : llvm::seq(program.size())) {
    EXPECT_EQ(getDistance(cells[step]), distances[step]) << "overflow";
    uint64_t value = step < program.numInputs
                         ? uint64_t{llvm::hash_value(step)}
                         : evaluateStep(program.getAction(step),
                                        read(program.getOperands(step)));
    memory[cells[step]] = value;
  }
  return read(program.outputs);
}

static Allocation allocateGreedily(const Program &program) {
  return {program, assignDistances(getLifetimes(program))};
}

/// Checks that `improve` keeps the values, and saves energy in total.
static void expectGain(auto improve) {
  int64_t gain = 0;
  for (uint64_t seed : llvm::seq(40)) {
    Random random(seed);
    Allocation before = allocateGreedily(drawProgram(random));
    Allocation after = before;
    improve(after, random);
    EXPECT_EQ(runOnCells(after), runOnCells(before)) << "seed " << seed;
    gain += before.getEnergy() - after.getEnergy();
  }
  EXPECT_GT(gain, 0);
}

TEST(Allocation, QuickCopiesKeepValues) {
  expectGain([](Allocation &code, Random &) {
    code = allocateGreedily(CopyInserter().run(code.program, 1));
  });
}

TEST(Allocation, ExchangesKeepValuesAndNeverLose) {
  expectGain([](Allocation &code, Random &random) {
    int64_t before = code.getEnergy();
    exchangeDistances(getLifetimes(code.program), code.distances, INT64_MAX,
                      random);
    EXPECT_LE(code.getEnergy(), before);
  });
}

TEST(Allocation, RelaxationKeepsValues) {
  expectGain([](Allocation &code, Random &random) {
    code = allocateByRelaxation(code.program, 40, random);
  });
}

TEST(Allocation, AnnealingKeepsValuesAndNeverLoses) {
  expectGain([](Allocation &code, Random &random) {
    int64_t before = code.getEnergy();
    anneal(code, /*keepsOrder=*/false, 30'000, random);
    EXPECT_LE(code.getEnergy(), before);
  });
}

/// The operations other than sums, which all differ.
static std::vector<uint32_t> listOperations(const Program &program) {
  std::vector<uint32_t> operations;
  for (Id step : llvm::seq(program.size()))
    if (program.getKind(step) == Action::Kind::Compute &&
        !program.getAction(step).isSum)
      operations.push_back(program.getAction(step).index);
  return operations;
}

TEST(Allocation, MovesTrackTheEnergyAtAnyTemperature) {
  for (uint64_t seed : llvm::seq(40)) {
    Random random(seed);
    Allocation before = allocateGreedily(drawProgram(random));
    bool keepsOrder = seed % 2 == 0;
    EditableCode code;
    code.reset(before);
    Moves moves(code, keepsOrder, random);
    for (int move = 0; move < 20'000; ++move)
      moves.attempt(random.below(code.size()), /*temperature=*/5);
    Allocation after = code.getAllocation();
    EXPECT_EQ(code.getEnergy(), after.getEnergy()) << "seed " << seed;
    EXPECT_EQ(runOnCells(after), runOnCells(before)) << "seed " << seed;
    EXPECT_EQ(listOperations(after.program) == listOperations(before.program),
              keepsOrder)
        << "seed " << seed;
  }
}

} // namespace mlir::grid::core

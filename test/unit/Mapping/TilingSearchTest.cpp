//===- TilingSearchTest.cpp - The searches for tilings --------------------===//

#include "gridloom/Mapping/TilingSearch.h"

#include <gtest/gtest.h>

#include <random>

using namespace mlir;
using namespace mlir::grid;
using namespace mlir::grid::tiling;

/// Each dimension is the sum of some loops.
static Operand
makeOperand(StringRef name,
            std::initializer_list<std::initializer_list<unsigned>> dimensions) {
  Operand operand{.name = name.str(), .isOutput = name == "Out"};
  for (std::initializer_list<unsigned> loops : dimensions) {
    Dimension &dimension = operand.dimensions.emplace_back();
    for (unsigned loop : loops)
      dimension.terms.push_back({loop});
  }
  return operand;
}

/// A matrix product, or else a bank of filters that slide along a line.
static Problem makeProblem(bool slides, int64_t m, int64_t k, int64_t n) {
  return {.loops = {{"m", m}, {"k", k, Loop::Kind::Reducible}, {"n", n}},
          .operands = {makeOperand("W", {{0}, {1}}),
                       slides ? makeOperand("In", {{1, 2}})
                              : makeOperand("In", {{1}, {2}}),
                       makeOperand("Out", {{0}, {2}})},
          .ops = 2};
}

static Description makeMachine(Geometry grid, int64_t memory, bool isBuffered) {
  Description machine{.grid = grid};
  machine.memory = Capacity{memory};
  machine.stores.push_back({.name = "dram", .price = 50, .bandwidth = 2});
  if (isBuffered)
    machine.stores.push_back(
        {.name = "buffer", .capacity = Capacity{90}, .price = 4});
  return machine;
}

static Finding findBest(const Problem &problem, const Hierarchy &hierarchy,
                        const SearchRequest &request) {
  SearchResult result = llvm::cantFail(findTiling(problem, hierarchy, request));
  EXPECT_FALSE(result.isCutShort &&
               request.settings.strategy == Strategy::Exhaustive);
  return result.findings.front();
}

TEST(TilingSearch, BytesHoldValuesByTheirSize) {
  Problem problem = makeProblem(/*slides=*/false, 12, 20, 18);
  for (Operand &operand : problem.operands)
    operand.wordBytes = 4;
  Description inWords = makeMachine({2, 3}, 30, /*isBuffered=*/true);
  Description inBytes = inWords;
  inBytes.memory = Capacity{4 * 30 + 3, Capacity::Unit::Bytes};
  inBytes.stores.back().capacity = Capacity{4 * 90 + 3, Capacity::Unit::Bytes};
  double best = findBest(problem, Hierarchy(inWords), {}).value;
  EXPECT_EQ(findBest(problem, Hierarchy(inBytes), {}).value, best);
  problem.operands.front().wordBytes = 1;
  EXPECT_EQ(findBest(problem, Hierarchy(inWords), {}).value, best);
  EXPECT_LT(findBest(problem, Hierarchy(inBytes), {}).value, best);
}

TEST(TilingSearch, DefaultIsWithinOnePercentOfTheOptimum) {
  // These have optima that no change of two factors leads to.
  SmallVector<int> numbers = {61, 97, 111, 117, 261};
  llvm::append_range(numbers, llvm::seq(24));
  for (int number : numbers) {
    SCOPED_TRACE(number);
    std::mt19937 random(number);
    auto draw = [&](int64_t least, int64_t most) {
      return least + static_cast<int64_t>(random() % (most - least + 1));
    };
    bool isBuffered = number % 4 >= 2;
    int64_t most = isBuffered ? 10 : 30;
    Problem problem = makeProblem(number % 2 == 1, draw(2, most), draw(2, most),
                                  draw(2, most));
    Hierarchy hierarchy(
        makeMachine({draw(2, 4), draw(2, 4)}, draw(6, 40), isBuffered));
    Objective objective = std::array{Objective::EnergySteps, Objective::Energy,
                                     Objective::Steps}[number % 3];
    EXPECT_LE(
        findBest(problem, hierarchy, {{}, objective}).value,
        1.01 * findBest(problem, hierarchy, {{Strategy::Exhaustive}, objective})
                   .value);
  }
}

class EachSearch : public testing::TestWithParam<Strategy> {};

TEST_P(EachSearch, IsRepeatableAndFitsAndGainsFromItsBudget) {
  Problem problem = makeProblem(/*slides=*/false, 127, 61, 251);
  Hierarchy hierarchy(makeMachine({4, 6}, 20, /*isBuffered=*/true));
  SearchRequest request{{GetParam(), /*seed=*/5, /*budget=*/3000}};
  Finding found = findBest(problem, hierarchy, request);
  EXPECT_EQ(findBest(problem, hierarchy, request).tiling.print(),
            found.tiling.print());
  EXPECT_EQ(llvm::toString(checkShape(problem, hierarchy, found.tiling)), "");
  EXPECT_EQ(ReusePlan(problem, hierarchy, found.tiling).findOverflow(),
            std::nullopt);

  request.settings = {.strategy = Strategy::Exhaustive, .budget = 1};
  SearchResult first = llvm::cantFail(findTiling(problem, hierarchy, request));
  EXPECT_LT(found.value, first.findings.front().value);
}

INSTANTIATE_TEST_SUITE_P(TilingSearch, EachSearch,
                         testing::Values(Strategy::Pruned, Strategy::Random,
                                         Strategy::Annealing, Strategy::Genetic,
                                         Strategy::IntegerProgram));

//===- TilingSearchTest.cpp - The searches for tilings --------------------===//

#include "../../../lib/Mapping/Model/Roofline.h"
#include "../../../lib/Mapping/Model/TilingBound.h"
#include "../../../lib/Mapping/Search/Tilings/FindTiling.h"
#include "../../../lib/Mapping/Space/Tilings.h"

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
  Problem problem = makeProblem(/*slides=*/false, 48, 20, 54);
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

TEST(Roofline, IsNearTheBestTiling) {
  constexpr int kCases = 40;
  double sum = 0;
  for (int number = 0; number < kCases; ++number) {
    std::mt19937 random(number);
    auto draw = [&] { return 16 + static_cast<int64_t>(random() % 200); };
    bool slides = number % 2 == 1;
    std::array extents{draw(), slides ? 3 + draw() % 5 : draw(), draw()};
    Problem problem = makeProblem(slides, extents[0], extents[1], extents[2]);
    Description machine = makeMachine({4, 4}, 64, /*isBuffered=*/true);
    int64_t room = 20 * draw();
    machine.stores.back().capacity = Capacity{room};
    Load load{nullptr, problem.getExtents()};
    for (Operand &operand : problem.operands) {
      operand.accesses = operand.isOutput ? 2 : 1;
      operand.store = random() % 3 == 0 ? 1 : 0;
      load.isStreamed.push_back(operand.store == 0);
    }
    Hierarchy hierarchy(machine);
    Roofline roofline(hierarchy, 1);
    load.problem = roofline.intern(problem);
    double error = std::abs(std::log(
        roofline.get(load, room).energy /
        findBest(problem, hierarchy, {.effort = 0.1}).estimate.energy));
    EXPECT_LT(error, std::log(2)) << "case " << number;
    sum += error;
  }
  EXPECT_LT(std::exp(sum / kCases), 1.25);
}

namespace {
/// A small problem, drawn at random.
struct SmallCase {
  explicit SmallCase(int number)
      : random(number), isBuffered(number % 4 >= 2),
        problem(makeProblem(number % 2 == 1, drawExtent(), drawExtent(),
                            drawExtent())),
        hierarchy(
            makeMachine({draw(2, 4), draw(2, 4)}, draw(6, 40), isBuffered)),
        objective(std::array{Objective::EnergySteps, Objective::Energy,
                             Objective::Steps,
                             Objective::Depth}[number / 4 % 4]) {}

  int64_t draw(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random() % (most - least + 1));
  }
  int64_t drawExtent() { return draw(2, isBuffered ? 10 : 30); }
  double getOptimum() const {
    return findBest(problem, hierarchy, {{Strategy::Exhaustive}, objective})
        .value;
  }

  std::mt19937 random;
  bool isBuffered;
  Problem problem;
  Hierarchy hierarchy;
  Objective objective;
};
} // namespace

TEST(TilingSearch, DefaultFindsAndProvesTheOptimum) {
  for (int number : llvm::seq(16)) {
    SCOPED_TRACE(number);
    SmallCase small(number);
    SearchResult result = llvm::cantFail(findTiling(
        small.problem, small.hierarchy, {{}, small.objective, /*effort=*/4}));
    double optimum = small.getOptimum();
    EXPECT_NEAR(result.findings.front().value, optimum, 1e-6 * optimum);
    EXPECT_EQ(result.bound, result.findings.front().value);
  }
}

TEST(TilingSearch, BoundHoldsWhereverTheBudgetEnds) {
  for (int number : llvm::seq(100, 112)) {
    SCOPED_TRACE(number);
    SmallCase small(number);
    double optimum = small.getOptimum();
    for (int64_t budget = 1; budget < 10'000; budget *= 3) {
      SearchResult result =
          llvm::cantFail(findTiling(small.problem, small.hierarchy,
                                    {{.budget = budget}, small.objective}));
      EXPECT_GT(result.bound, 0);
      EXPECT_LE(result.bound, optimum * (1 + 1e-6));
    }
  }
}

/// The range that holds just the factors of `choice`.
static TilingRange getRange(const Space &space, const Choice &choice,
                            const ReusePlan &plan) {
  TilingRange range(space.numLoops);
  for (auto [loop, own] : llvm::enumerate(range)) {
    for (auto [axis, factors] : llvm::enumerate(own.axes))
      factors.min = factors.max = choice.factors[space.getGene(loop, axis)];
    for (const Sizes &tile : plan.tiles)
      own.tiles.push_back({tile[loop], tile[loop]});
  }
  return range;
}

TEST(TilingBound, NeverExceedsTheEstimate) {
  for (int number : llvm::seq(4000)) {
    SmallCase small(number);
    Description machine = makeMachine({8, 8}, 1 << 20, small.isBuffered);
    machine.prices = {.hop = 2, .operation = 1, .local = 3};
    machine.lanes = small.draw(0, 1) == 0 ? 1 : 4;
    machine.isSystolic = small.draw(0, 3) == 0;
    if (small.draw(0, 2) == 0)
      machine.tiers.push_back({.size = {4, 2}, .price = 5, .latency = 3});
    if (!machine.isSystolic && number % 3 == 0)
      small.problem.radix = kTreeRadix;
    Hierarchy hierarchy(machine);
    Space space(small.problem, hierarchy);
    Choice choice = space.getLeast();
    for (unsigned gene : space.getFreeGenes()) {
      Choice other = choice;
      other.factors[gene] = small.draw(0, 1) == 0 ? 1 : small.draw(1, 8);
      if (space.normalize(other))
        choice = other;
    }
    for (Order &order : choice.orders)
      std::swap(order[small.draw(0, 2)], order.back());

    ReusePlan plan(small.problem, hierarchy, space.getTiling(choice));
    Estimate cost(plan);
    TilingBound bound(small.problem, hierarchy);
    TilingRange range = getRange(space, choice, plan);
    Metrics outer =
        small.isBuffered ? bound.getBetweenStores(range, 1) : Metrics();
    EXPECT_TRUE(llvm::any_of(bound.getTotals(range, outer),
                             [&](Metrics least) {
                               least = least * (1 - 1e-9);
                               return least.energy <= cost.energy &&
                                      least.steps <= cost.steps &&
                                      least.depth <= cost.depth;
                             }))
        << number << ": " << space.getTiling(choice).print();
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

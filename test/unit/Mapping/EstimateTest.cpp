//===- EstimateTest.cpp - The model's error against the exact analysis ----===//

#include "../../../lib/Mapping/Search/ScheduleSearch.h"

#include "gridloom/Passes/Passes.h"
#include "gridloom/Passes/Pipeline.h"

#include "mlir/Parser/Parser.h"

#include <gtest/gtest.h>

#include <cmath>

using namespace mlir;
using namespace mlir::grid;

namespace {
struct Comparison {
  std::string name;
  Metrics estimate;
  Metrics exact;
};
} // namespace

/// Lowers each placement of each nest of a kernel in blocks on 8x8, with its
/// usual schedule.
static void compare(StringRef kernel, std::vector<Comparison> &comparisons) {
  DialectRegistry registry;
  registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(
      (GRIDLOOM_TEST_DIR "/EndToEnd/Kernels/" + kernel + ".mlir").str(),
      &context);
  ASSERT_TRUE(module);
  func::FuncOp function = *module->getOps<func::FuncOp>().begin();
  ASSERT_TRUE(succeeded(compile(function, {}, Stage::Normal)));
  ASSERT_TRUE(succeeded(recordOptions(function, {})));

  SearchOptions options;
  NestGraph graph(function);
  Topology blocks{getMachine(function).getGeometry(), Curve::None};
  Goal goal{Objective::EnergySteps, blocks.grid.size()};
  ASSERT_TRUE(succeeded(graph.analyze(options)));
  FailureOr<std::deque<Join>> joins = Join::build(graph, blocks, options);
  ASSERT_TRUE(succeeded(joins));
  Room room{.left = getMemory(function), .isElastic = true};
  for (auto [index, nest] : llvm::enumerate(graph.distinct)) {
    SetContext::Scope scope(nest.sets);
    for (const NestOption &option : joins->front().getOptions(index)) {
      if (option.rewrite.kind != Rewrite::None || option.found.lead.view > 0)
        continue;
      ScheduleSearch search(nest,
                            PlacedNest::get(nest, option,
                                            option.found.placement.getLayouts(),
                                            goal, options),
                            option.estimate, room);
      ASSERT_TRUE(succeeded(search.secure(goal)));
      const Candidate *lowered = search.getBest(goal);
      ASSERT_TRUE(lowered && lowered->figures);
      comparisons.push_back({kernel.str() + option.found.describe(),
                             option.estimate, lowered->getCost()});
    }
  }
}

TEST(Estimate, StaysNearTheExactFigures) {
  std::vector<Comparison> comparisons;
  for (StringRef kernel :
       {"matmul", "matvec", "mlp", "jacobi2d", "lu", "cholesky", "gram-lower",
        "symmetrize", "summed-area", "mode-product", "shortest-paths"})
    compare(kernel, comparisons);
  ASSERT_GE(comparisons.size(), 30U);

  double total = 0;
  for (const auto &[name, estimate, exact] : comparisons) {
    double error =
        std::abs(estimate.energy - exact.energy) / (exact.energy + 64);
    EXPECT_LE(error, 0.25) << name;
    // Steps are estimated without waiting, so only too many are an error.
    EXPECT_LE(estimate.steps, 1.25 * exact.steps + 16) << name;
    total += error;
  }
  EXPECT_LE(total / static_cast<double>(comparisons.size()), 0.08);
}

//===- PbqpTest.cpp - The join's solver, against trying everything --------===//

#include "../../../lib/Mapping/Search/Pbqp.h"

#include "llvm/ADT/STLExtras.h"

#include <gtest/gtest.h>

#include <random>

using namespace mlir;
using namespace mlir::grid;

static constexpr unsigned kOptions = 3;
static constexpr double kInfinity = std::numeric_limits<double>::infinity();

using Edges = std::vector<std::pair<unsigned, unsigned>>;

namespace {
/// A graph with random costs, in which each node has one option ruled out.
struct Instance {
  Instance(unsigned numNodes, Edges ends, unsigned seed)
      : ends(std::move(ends)) {
    std::mt19937 random(seed);
    auto draw = [&](unsigned count) {
      Pbqp::Costs costs;
      while (costs.size() < count)
        costs.push_back(static_cast<double>(random() % 100));
      return costs;
    };
    while (nodes.size() < numNodes)
      nodes.emplace_back(draw(kOptions))[random() % kOptions] = kInfinity;
    while (edges.size() < this->ends.size())
      edges.push_back(draw(kOptions * kOptions));
  }

  double getCost(ArrayRef<unsigned> chosen) const {
    double cost = 0;
    for (auto [costs, option] : llvm::zip_equal(nodes, chosen))
      cost += costs[option];
    for (auto [pair, costs] : llvm::zip_equal(ends, edges))
      cost += costs[chosen[pair.first] * kOptions + chosen[pair.second]];
    return cost;
  }

  double solve() const {
    Pbqp problem;
    for (const Pbqp::Costs &costs : nodes)
      problem.addNode(costs);
    for (auto [pair, costs] : llvm::zip_equal(ends, edges))
      problem.addEdge(pair.first, pair.second, costs);
    return getCost(std::move(problem).solve());
  }

  double tryAll() const {
    std::vector<unsigned> chosen(nodes.size());
    double least = kInfinity;
    do
      least = std::min(least, getCost(chosen));
    while (llvm::any_of(chosen, [](unsigned &option) {
      return (option = (option + 1) % kOptions) != 0;
    }));
    return least;
  }

  Edges ends;
  std::vector<Pbqp::Costs> nodes;
  std::vector<Pbqp::Costs> edges;
};
} // namespace

TEST(Pbqp, IsExactForSkipsAndAttention) {
  // Node 0 feeds three branches, of which two meet first, and a skip.
  Edges attention = {{0, 1}, {0, 2}, {0, 3}, {1, 4}, {2, 4},
                     {4, 5}, {3, 5}, {5, 6}, {0, 6}, {7, 6}};
  for (unsigned seed = 0; seed < 50; ++seed) {
    Instance instance(9, attention, seed);
    EXPECT_EQ(instance.solve(), instance.tryAll()) << "with seed " << seed;
  }
}

TEST(Pbqp, ComesCloseOnACompleteGraph) {
  Edges all;
  for (unsigned second = 0; second < 6; ++second)
    for (unsigned first = 0; first < second; ++first)
      all.emplace_back(first, second);
  double found = 0;
  double least = 0;
  for (unsigned seed = 0; seed < 50; ++seed) {
    Instance instance(6, all, seed);
    found += instance.solve();
    least += instance.tryAll();
  }
  EXPECT_LE(found, least * 1.05);
}

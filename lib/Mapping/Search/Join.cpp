//===- Join.cpp - Placements, joined along the dataflow -------------------===//

#include "Join.h"
#include "Pbqp.h"
#include "Search.h"

#include "mlir/IR/Threading.h"

namespace mlir::grid {

/// Far below any real difference in a score. It makes equal nests choose alike
/// among equal options, whatever the rounding.
static constexpr double kPreference = 1e-10;

Assignment Join::solve(const Costs &costs, const Metrics &weights) const {
  std::vector<Pbqp::Costs> own(costs.size());
  std::vector<std::vector<Pbqp::Costs>> edges(costs.size());
  for (unsigned index : llvm::seq(costs.size())) {
    edges[index].resize(options[index].front().layoutPrices.size());
    for (auto [number, option, cost] :
         llvm::enumerate(options[index], costs[index])) {
      own[index].push_back(cost ? cost->weigh(weights) +
                                      kPreference * static_cast<double>(number)
                                : kUnfit);
      for (auto [edge, prices] :
           llvm::zip_equal(edges[index], option.layoutPrices))
        for (const Metrics &price : prices)
          edge.push_back(price.weigh(weights));
    }
  }

  Pbqp problem;
  for (const NestGraph::Nest &nest : graph.nests)
    problem.addNode(own[nest.distinct]);
  for (const NestGraph::Array &array : graph.arrays) {
    Pbqp::Costs layouts;
    for (size_t number : llvm::seq(offers[array.layoutClass].layouts.size()))
      layouts.push_back(kPreference * static_cast<double>(number));
    problem.addNode(std::move(layouts));
  }
  unsigned numNests = graph.nests.size();
  for (auto [number, nest] : llvm::enumerate(graph.nests))
    for (auto [array, edge] :
         llvm::zip_equal(nest.arrays, edges[nest.distinct]))
      if (!edge.empty())
        problem.addEdge(number, numNests + array, edge);
  return getAssignment(costs, std::move(problem).solve());
}

/// `chosen` has an option for each nest, and then a layout for each array.
Assignment Join::getAssignment(const Costs &costs,
                               ArrayRef<unsigned> chosen) const {
  unsigned numNests = graph.nests.size();
  Assignment result{this};
  for (auto [number, array] : llvm::enumerate(graph.arrays))
    result.layouts.push_back(
        offers[array.layoutClass].layouts[chosen[numNests + number]]);
  for (auto [nest, number] : llvm::zip(graph.nests, chosen)) {
    const NestOption &option = options[nest.distinct][number];
    Metrics moves;
    for (auto [array, liked, prices] :
         llvm::zip_equal(nest.arrays, option.found.placement.getLayouts(),
                         option.layoutPrices)) {
      if (!graph.arrays[array].isShared())
        result.layouts[array] = liked;
      else if (!prices.empty())
        moves += prices[chosen[numNests + array]];
    }
    result.options.push_back(&option);
    result.estimates.push_back(option.estimate + moves);
    result.cost += costs[nest.distinct][number].value_or(Metrics()) + moves;
  }
  return result;
}

/// A score is a product of sums, so it is least where some weighted sum is. The
/// weights are found by iteration, from both ends of the trade-off.
std::optional<Assignment> Join::solve(Goal goal, Correction correction) const {
  Costs costs(options.size());
  for (auto [index, own, all] : llvm::enumerate(costs, options)) {
    for (const NestOption &option : all) {
      std::optional<Metrics> more = correction(index, option);
      own.push_back(more ? std::optional(option.estimate + *more) : more);
    }
    if (llvm::all_of(own, std::logical_not()))
      return std::nullopt;
  }
  constexpr double kFar = 1e15;
  std::array<Metrics, 2> starts = {
      {{.steps = kFar}, {.energy = kFar, .depth = kFar, .wireDepth = kFar}}};
  std::array<Assignment, 2> found;
  parallelFor(graph.function->getContext(), 0, 2, [&](size_t end) {
    Assignment &best = found[end] = solve(costs, goal.getWeights(starts[end]));
    for (bool gains = true; gains;) {
      Assignment next = solve(costs, goal.getWeights(best.cost));
      gains = goal.getScore(next.cost) < goal.getScore(best.cost) * (1 - 1e-3);
      if (goal.getScore(next.cost) <= goal.getScore(best.cost) * (1 + 1e-9))
        best = std::move(next);
    }
  });
  return std::move(
      *std::ranges::min_element(found, {}, [&](const Assignment &each) {
        return goal.getScore(each.cost);
      }));
}

} // namespace mlir::grid

//===- Pbqp.cpp - Choices whose costs come in pairs -----------------------===//

#include "Pbqp.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <set>

namespace mlir::grid {

static constexpr double kInfinity = std::numeric_limits<double>::infinity();

unsigned Pbqp::addNode(Costs costs) {
  nodes.push_back({std::move(costs)});
  return nodes.size() - 1;
}

void Pbqp::addEdge(unsigned first, unsigned second, const Costs &costs) {
  size_t rows = nodes[first].costs.size();
  size_t columns = nodes[second].costs.size();
  Costs &forward = nodes[first].edges[second];
  Costs &backward = nodes[second].edges[first];
  forward.resize(costs.size());
  backward.resize(costs.size());
  for (size_t row = 0; row < rows; ++row)
    for (size_t column = 0; column < columns; ++column)
      backward[column * rows + row] = forward[row * columns + column] +=
          costs[row * columns + column];
}

/// Adds to the neighbours what the node costs at best, whatever they choose.
void Pbqp::fold(unsigned index) {
  const Node &node = nodes[index];
  if (node.edges.empty())
    return;
  const auto &[first, toFirst] = *node.edges.begin();
  const auto &[second, toSecond] = *node.edges.rbegin();
  size_t rows = nodes[first].costs.size();
  size_t columns = first == second ? 1 : nodes[second].costs.size();
  Costs least(rows * columns, kInfinity);
  for (auto [option, cost] : llvm::enumerate(node.costs)) {
    for (size_t row = 0; row < rows && cost < kInfinity; ++row) {
      double base = cost + toFirst[option * rows + row];
      double *out = &least[row * columns];
      if (first == second) {
        *out = std::min(*out, base);
        continue;
      }
      const double *more = &toSecond[option * columns];
      for (size_t column = 0; column < columns; ++column)
        out[column] = std::min(out[column], base + more[column]);
    }
  }
  if (first != second)
    return addEdge(first, second, least);
  for (auto [cost, more] : llvm::zip_equal(nodes[first].costs, least))
    cost += more;
}

/// Leaves the node the one option that is best if each neighbour can suit it.
void Pbqp::guess(unsigned index) {
  Node &node = nodes[index];
  Costs bounds = node.costs;
  for (const auto &[neighbour, edge] : node.edges) {
    const Costs &theirs = nodes[neighbour].costs;
    for (auto [option, bound] : llvm::enumerate(bounds)) {
      double least = kInfinity;
      for (auto [other, cost] : llvm::enumerate(theirs))
        least = std::min(least, cost + edge[option * theirs.size() + other]);
      bound += least;
    }
  }
  size_t chosen = llvm::min_element(bounds) - bounds.begin();
  node.costs.assign(bounds.size(), kInfinity);
  node.costs[chosen] = 0;
  for (const auto &[neighbour, edge] : node.edges) {
    Costs &theirs = nodes[neighbour].costs;
    for (auto [other, cost] : llvm::enumerate(theirs))
      cost += edge[chosen * theirs.size() + other];
  }
}

SmallVector<unsigned> Pbqp::solve() && {
  auto getKey = [&](unsigned index) {
    return std::pair(nodes[index].edges.size(), index);
  };
  std::set<std::pair<size_t, unsigned>> byDegree;
  for (unsigned index : llvm::seq(nodes.size()))
    byDegree.insert(getKey(index));

  // A node that is taken out keeps its own edges, for the way back.
  SmallVector<unsigned> removed;
  while (!byDegree.empty()) {
    bool folds = byDegree.begin()->first <= 2;
    unsigned index = (folds ? *byDegree.begin() : *byDegree.rbegin()).second;
    byDegree.erase(getKey(index));
    auto neighbours = llvm::make_first_range(nodes[index].edges);
    for (unsigned neighbour : neighbours) {
      byDegree.erase(getKey(neighbour));
      nodes[neighbour].edges.erase(index);
    }
    if (folds)
      fold(index);
    else
      guess(index);
    for (unsigned neighbour : neighbours)
      byDegree.insert(getKey(neighbour));
    removed.push_back(index);
  }

  SmallVector<unsigned> chosen(nodes.size());
  for (unsigned index : llvm::reverse(removed)) {
    Costs &costs = nodes[index].costs;
    for (const auto &[neighbour, edge] : nodes[index].edges)
      for (auto [option, cost] : llvm::enumerate(costs))
        cost +=
            edge[option * nodes[neighbour].costs.size() + chosen[neighbour]];
    chosen[index] = llvm::min_element(costs) - costs.begin();
  }
  return chosen;
}

} // namespace mlir::grid

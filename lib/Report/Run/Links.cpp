//===- Links.cpp - The words that cross each link -------------------------===//

#include "Links.h"

#include "Blocks.h"

namespace json = llvm::json;

namespace mlir::grid {

LinkRecorder::LinkRecorder(const Description &machine)
    : Observer(Detail::Messages), grid(machine.grid) {
  for (const Network &network : machine.getNetworks())
    firstAxes.push_back(network.getFirstAxis());
  rises.fill(std::vector<int64_t>(grid.size()));
}

Point LinkRecorder::addLeg(Point start, unsigned axis, int64_t hops,
                           int64_t words) {
  if (hops == 0)
    return start;
  Edge ahead = axis == 0 ? Edge::South : Edge::East;
  Edge back = axis == 0 ? Edge::North : Edge::West;
  std::vector<int64_t> &own =
      rises[llvm::to_underlying(hops > 0 ? ahead : back)];
  auto at = [&](int64_t place) {
    return axis == 0 ? Point{place, start.col} : Point{start.row, place};
  };
  int64_t side = getSide(grid, axis);
  int64_t from = axis == 0 ? start.row : start.col;
  int64_t first = llvm::mod(hops > 0 ? from : from + hops + 1, side);
  int64_t end = first + std::abs(hops);
  own[grid.indexOf(at(first))] += words;
  // On a torus the leg may go on at the other end.
  if (end >= side)
    own[grid.indexOf(at(0))] += words;
  own[grid.indexOf(at(end % side))] -= words;
  return at(llvm::mod(from + hops, side));
}

void LinkRecorder::onRoute(Point start, NetworkRoute route, int64_t words) {
  unsigned first = firstAxes[route.network];
  for (unsigned axis : {first, 1 - first})
    start =
        addLeg(start, axis, axis == 0 ? route.way.row : route.way.col, words);
}

json::Array LinkRecorder::toJson() const {
  Blocks blocks = Blocks::forArrows(grid);
  json::Array edges;
  for (size_t edge : llvm::seq(rises.size())) {
    std::vector<int64_t> words = rises[edge];
    bool isVertical = getAxis(static_cast<Edge>(edge)) == 0;
    int64_t stride = isVertical ? grid.cols : 1;
    for (int64_t k = stride; k < grid.size(); ++k)
      if (isVertical || k % grid.cols > 0)
        words[k] += words[k - stride];
    edges.push_back(blocks.toHeatMap(words));
  }
  return edges;
}

} // namespace mlir::grid

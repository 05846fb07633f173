//===- Network.h - The links between the processors -------------*- C++ -*-===//

#ifndef GRIDLOOM_MACHINE_NETWORK_H
#define GRIDLOOM_MACHINE_NETWORK_H

#include "gridloom/Machine/Memories.h"

namespace mlir::grid {

/// A mesh or a torus. A message goes along one axis, and then along the other.
struct Network {
  bool operator==(const Network &) const = default;

  bool runs(Edge direction) const {
    return llvm::is_contained(routing, direction);
  }
  unsigned getFirstAxis() const { return getAxis(routing.front()); }
  /// The hops that a message takes southward and eastward; negative for north
  /// and west. On a torus, a tie goes to the positive direction.
  Point getWay(Geometry grid, Point from, Point to) const;

  std::string name;
  bool isTorus = false;
  /// The directions in which its links run, those of the first axis first.
  SmallVector<Edge, 4> routing = {Edge::East, Edge::West, Edge::South,
                                  Edge::North};
  /// In words a step. `linkBandwidth` is unset if links are unlimited, and
  /// `portBandwidth` limits what enters or leaves a processor.
  std::optional<Decimal> linkBandwidth;
  Decimal portBandwidth = 1;
  /// In steps.
  int64_t hopLatency = 0;
  int64_t messageLatency = 0;
};

/// The path of a message between two processors.
struct NetworkRoute {
  int64_t getHops() const { return distance({}, way); }

  unsigned network = 0;
  Point way;
};

} // namespace mlir::grid

#endif // GRIDLOOM_MACHINE_NETWORK_H

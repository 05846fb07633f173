//===- Description.h - All that is known of a machine -----------*- C++ -*-===//

#ifndef GRIDLOOM_MACHINE_DESCRIPTION_H
#define GRIDLOOM_MACHINE_DESCRIPTION_H

#include "gridloom/Machine/Capacity.h"
#include "gridloom/Machine/Geometry.h"

#include <array>
#include <string>

namespace mlir::grid {

enum class Edge : uint8_t { West, North, East, South };

inline constexpr std::array<StringLiteral, 4> kEdgeNames = {"west", "north",
                                                            "east", "south"};

inline StringRef stringifyEdge(Edge edge) {
  return kEdgeNames[static_cast<size_t>(edge)];
}

/// The port just outside `edge` that lies nearest to a processor.
inline Point getPort(Geometry grid, Edge edge, Point processor) {
  if (edge == Edge::West || edge == Edge::East)
    return {processor.row, edge == Edge::West ? -1 : grid.cols};
  return {edge == Edge::North ? -1 : grid.rows, processor.col};
}

/// A memory behind the grid.
struct Store {
  /// The operands of a statement that pass through. The others go around.
  enum class Holds : uint8_t { All, Inputs, Outputs };

  bool operator==(const Store &) const = default;

  bool takes(bool isOutput) const {
    return holds != (isOutput ? Holds::Inputs : Holds::Outputs);
  }
  /// The nearest of its ports; of two as near, that of the earlier edge.
  Point getPort(Geometry grid, Point processor) const {
    Point nearest = grid::getPort(grid, edges.front(), processor);
    for (Edge edge : edges)
      if (Point port = grid::getPort(grid, edge, processor);
          distance(port, processor) < distance(nearest, processor))
        nearest = port;
    return nearest;
  }

  std::string name;
  /// Nothing if it is unlimited.
  std::optional<Capacity> capacity;
  /// The energy of reading or writing a word.
  int64_t price = 0;
  /// In words a step; nothing if it is unlimited.
  std::optional<int64_t> bandwidth;
  SmallVector<Edge, 2> edges = {Edge::West};
  Holds holds = Holds::All;
};

inline constexpr std::array<StringLiteral, 3> kHoldsNames = {"all", "inputs",
                                                             "outputs"};

inline StringRef stringifyHolds(Store::Holds holds) {
  return kHoldsNames[static_cast<size_t>(holds)];
}

/// Equal rectangles of processors that tile the grid from (0, 0).
struct Tier {
  bool operator==(const Tier &) const = default;

  /// Whether two processors lie in different rectangles.
  bool separates(Point a, Point b) const {
    return a.row / size.rows != b.row / size.rows ||
           a.col / size.cols != b.col / size.cols;
  }

  std::string name;
  /// Of one rectangle, in processors.
  Geometry size;
  /// What a message between two of them adds: energy for each word, and steps.
  int64_t price = 0;
  int64_t latency = 0;
};

/// Energies, as whole numbers in a unit of the machine's choice.
struct Prices {
  bool operator==(const Prices &) const = default;

  int64_t hop = 1;
  int64_t operation = 0;
  /// Of a load or a store in a processor's own memory.
  int64_t local = 0;
};

struct Description {
  bool operator==(const Description &) const = default;

  /// Of the preset or the file; empty for the plain model.
  std::string name;
  Geometry grid;
  bool isSystolic = false;
  /// Of each processor; nothing for the cost model's default.
  std::optional<Capacity> memory;
  /// The operations that a processor does in a step.
  int64_t lanes = 1;
  Prices prices;
  /// The outermost first. That one holds all operands, and the arrays' homes.
  SmallVector<Store, 0> stores;
  /// The innermost first. Each is made of whole rectangles of the one before.
  SmallVector<Tier, 0> tiers;
};

} // namespace mlir::grid

#endif // GRIDLOOM_MACHINE_DESCRIPTION_H

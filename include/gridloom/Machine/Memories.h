//===- Memories.h - Stores, and the memories of a processor -----*- C++ -*-===//

#ifndef GRIDLOOM_MACHINE_MEMORIES_H
#define GRIDLOOM_MACHINE_MEMORIES_H

#include "gridloom/Machine/Capacity.h"
#include "gridloom/Machine/Decimal.h"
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

/// The axis along which words travel to an edge.
inline unsigned getAxis(Edge edge) {
  return edge == Edge::West || edge == Edge::East ? 1 : 0;
}
/// Whether coordinates increase towards `edge`.
inline bool isFar(Edge edge) {
  return edge == Edge::East || edge == Edge::South;
}

/// The energy of reading a word of a memory, and of writing one.
struct AccessPrice {
  AccessPrice(int64_t both = 0) : read(both), write(both) {}
  AccessPrice(Decimal read, Decimal write) : read(read), write(write) {}
  bool operator==(const AccessPrice &) const = default;

  Decimal read;
  Decimal write;
};

/// Which operands of a statement a memory holds. The others bypass it.
struct Holds {
  bool operator==(const Holds &) const = default;
  bool isAll() const { return inputs && outputs; }
  bool takesRole(bool isOutput) const { return isOutput ? outputs : inputs; }
  /// Whether the two have a role or an array in common.
  bool meets(const Holds &other) const;

  bool inputs = true;
  bool outputs = true;
  /// By name or by identifier.
  SmallVector<std::string, 0> arrays;
};

/// Where a store's words enter or leave the grid.
struct Port {
  /// Just outside the processors that the store serves.
  Point place;
  /// The processor that the port is attached to.
  Point gate;
};

/// A memory behind the grid.
struct Store {
  /// The rectangles that one copy may serve, besides those of a tier.
  static constexpr Geometry kWholeGrid{Geometry::kMaxSide, Geometry::kMaxSide};
  static constexpr Geometry kRow{1, Geometry::kMaxSide};
  static constexpr Geometry kColumn{Geometry::kMaxSide, 1};

  bool operator==(const Store &) const = default;

  bool isReplicated() const { return per != kWholeGrid; }
  /// The rectangle that a copy serves, if the grid does not cut it short.
  Geometry getServed(Geometry grid) const {
    return {std::min(per.rows, grid.rows), std::min(per.cols, grid.cols)};
  }
  int64_t countCopies(Geometry grid) const;
  /// The row-major number of the copy that serves a processor.
  int64_t getCopy(Geometry grid, Point processor) const;
  /// The first processor that a copy serves.
  Point getCorner(Geometry grid, int64_t copy) const;
  /// The nearest port of the copy that serves `processor`. A tie goes to the
  /// edge that is listed first.
  Port getPort(Geometry grid, Point processor) const;

  std::string name;
  /// The capacity of each copy. Unset if it is unlimited.
  std::optional<Capacity> capacity;
  AccessPrice price;
  /// The bandwidth of each copy, in words a step. Unset if it is unlimited.
  std::optional<Decimal> bandwidth;
  SmallVector<Edge, 2> edges = {Edge::West};
  Holds holds;
  /// Each such rectangle of processors has a copy of its own.
  Geometry per = kWholeGrid;
};

/// A memory that each processor has for some operands, beside its general one.
struct LocalMemory {
  bool operator==(const LocalMemory &) const = default;

  std::string name;
  Capacity capacity;
  AccessPrice price;
  Holds holds;
};

/// The positions of `stores` at each level, from the outermost. Stores that
/// follow one another share a level as long as no two hold the same operand.
SmallVector<SmallVector<unsigned, 2>, 4>
groupIntoLevels(ArrayRef<Store> stores);

} // namespace mlir::grid

#endif // GRIDLOOM_MACHINE_MEMORIES_H

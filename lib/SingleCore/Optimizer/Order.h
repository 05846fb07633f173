//===- Order.h - Tilings of a graph's loops ---------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ORDER_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ORDER_H

#include "../Graph.h"
#include "Random.h"

namespace mlir::grid::core {

/// One loop of a tiled nest. It steps through source loop `loop` in tiles of
/// `size`, within the tile that the enclosing `TileLoop`s select.
struct TileLoop {
  /// How to split a range that `size` does not divide. For 10 in tiles of 4,
  /// these give 4+3+3, 3+3+4, 4+4+2 and 2+4+4.
  enum class Remainder : uint8_t {
    LargerFirst,
    LargerLast,
    ShortLast,
    ShortFirst
  };

  bool operator==(const TileLoop &) const = default;

  unsigned loop = 0;
  uint32_t size = 1;
  Remainder remainder = Remainder::LargerFirst;
  /// Whether it runs backward every other time.
  bool snakes = false;
};

struct GroupOrder {
  enum class Role : uint8_t {
    /// The instances run in the order of the group's own tile loops.
    Tiled,
    /// The instances are fused into the tile loops of the last `Tiled` group.
    Fused,
    /// An instance runs when its value is needed (`Lazy`), or as soon as its
    /// operands are ready (`Eager`).
    Lazy,
    Eager
  };

  bool operator==(const GroupOrder &) const = default;

  Role role = Role::Tiled;
  /// The number of outer loops that stay around all groups of the nest. It is
  /// read only from the nest's first group.
  unsigned numKept = 0;
  /// Outermost first. The last tile loop of each source loop has size 1.
  SmallVector<TileLoop, 8> tileLoops;
};

using Order = SmallVector<GroupOrder, 2>;

/// The loops as the source has them.
Order getSourceOrder(const Graph &graph);

/// Gives a group one level of tiles, at random.
void randomizeTiling(const Group &group, GroupOrder &order, Random &random);

/// Makes a small change to the order of a group.
void mutate(const Group &group, GroupOrder &order, Random &random);

/// The steps of all instances that are not lazy, in the order that `order`
/// gives them. `Scheduler` turns such a sequence into a program.
std::vector<Id> getSequence(const Graph &graph, const Order &order);

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ORDER_H

//===- Passage.h - Any words, between a store and processors ----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ACCELERATOR_PASSAGE_H
#define GRIDLOOM_LIB_ACCELERATOR_PASSAGE_H

#include "Subgrid.h"

namespace mlir::grid::tiling {

/// A rectangle of processors.
using Owners = std::array<Interval, 2>;

/// Takes words between an array and a flat buffer on each of some processors,
/// through the stores on the way. Unlike a tile they need not form a box.
class Passage {
public:
  /// Gets the first word of a run along the array's last dimension, the run's
  /// length, and its place in the buffer.
  using Run = function_ref<void(ArrayRef<Num>, Num, Num)>;
  /// Lists the runs of a processor.
  using Runs = function_ref<void(Position, Run)>;

  /// `home` is the buffer of `array`.
  Passage(RoundCode &code, const Hierarchy &hierarchy, Value array, Value home,
          bool isOutput);

  /// The edge at which its words enter or leave the grid.
  Edge getEdge() const { return getStore(path.back()).edges.front(); }
  /// The most words that each of `some` may have in the stores on the way, if
  /// they are `wordBytes` wide.
  int64_t getRoom(Owners some, int64_t wordBytes) const;
  /// Gives each of `some` a buffer of `count` words, until `close`.
  void open(Owners some, int64_t count);
  void close() const;

  /// Moves the runs of all owners: in for an input, and out for an output.
  void move(Runs runs) const;
  void round(function_ref<void(Position)> body) const;
  /// A word of the running processor's buffer.
  Word operator[](Num place) const;

private:
  const Store &getStore(unsigned store) const {
    return hierarchy.machine.stores[store];
  }
  /// The rows and columns of `some` that one copy of `store` serves.
  std::array<int64_t, 2> getServed(unsigned store, Owners some) const;
  /// `last` in the last dimension, and `others` before.
  Nums spell(Num others, Num last) const;
  /// Sends the runs of `owner` between `buffers[hop]` and the next. A processor
  /// at that end is `here`.
  void send(size_t hop, Runs runs, Position owner, Position here) const;
  void relay(Runs runs) const;

  RoundCode &code;
  const Hierarchy &hierarchy;
  Value array;
  bool isOutput;
  /// The stores, from that of the array inward.
  SmallVector<unsigned> path;
  /// One for each of those, and then the processors'.
  SmallVector<Value> buffers;
  Owners owners;
  int64_t words = 0;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_ACCELERATOR_PASSAGE_H

//===- Resize.h - Changes to a tiling that keep it fitting ------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SPACE_RESIZE_H
#define GRIDLOOM_LIB_MAPPING_SPACE_RESIZE_H

#include "Tilings.h"

namespace mlir::grid::tiling {

/// Changes one factor of a choice at a time. A good tiling fills its memories
/// and its axes, so a factor can only grow at the cost of another.
class Resizer {
public:
  Resizer(const Space &space, Choice &choice) : space(space), choice(choice) {}

  /// Sets `gene`, and keeps the size of its loop's tiles in the stores that
  /// have a factor of their own.
  void set(unsigned gene, int64_t factor);
  /// Whether the factors in `slot` fit their axis, or the tiles their memory.
  /// Words in transit may yet need more.
  bool fits(unsigned slot) const;
  /// The greatest factor for `gene` with which its slot fits, or else its
  /// least.
  int64_t getLargest(unsigned gene) const;

private:
  /// Each loop's iterations within the factors up to `slot`.
  Sizes getTile(unsigned slot) const;
  bool holds(unsigned slot, ArrayRef<int64_t> tile) const;

  const Space &space;
  Choice &choice;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_SPACE_RESIZE_H

//===- Window.h - The part of an array that stays for a tile ----*- C++ -*-===//

#ifndef GRIDLOOM_FUSION_WINDOW_H
#define GRIDLOOM_FUSION_WINDOW_H

#include "gridloom/Fusion/BoxNest.h"

namespace mlir::grid::fusion {

/// The values from `step * t + first` up to but excluding `step * t + end`,
/// where `t` is the variable of one tile loop. Without a loop, `step` is 0.
struct Span {
  static Span get(Interval range) { return {0, 0, range.min, range.max + 1}; }

  bool operator==(const Span &) const = default;
  int64_t getWidth() const { return end - first; }
  bool moves() const { return step != 0; }
  /// Whether each tile shares values with the one before it.
  bool overlaps() const { return moves() && getWidth() > step; }

  unsigned loop = 0;
  int64_t step = 0;
  int64_t first = 0;
  int64_t end = 0;
};

/// One for each loop of a statement, or each dimension of an array.
using Spans = SmallVector<Span, 6>;

/// How many tile loops, from the outermost, must be around `spans`.
unsigned getDepth(ArrayRef<Span> spans);

/// A box of an array that is kept in an inner store for one iteration of the
/// tile loops around it.
struct Window {
  SmallVector<int64_t> getShape() const;
  Footprint getFootprint() const;
  /// The part that each tile adds.
  Spans getFresh() const;

  Value array;
  Spans spans;
  /// Whether it is loaded from the array, and whether it is written back. Both
  /// apply only to the words within `limits`.
  bool isLoaded = false;
  bool isStored = false;
  Box limits;
  /// The dimension along which it slides, keeping its overlap with the previous
  /// tile.
  std::optional<unsigned> slide;
};

} // namespace mlir::grid::fusion

#endif // GRIDLOOM_FUSION_WINDOW_H

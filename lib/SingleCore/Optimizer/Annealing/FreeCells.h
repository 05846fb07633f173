//===- FreeCells.h - Free cells at a distance, over time --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ANNEALING_FREECELLS_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ANNEALING_FREECELLS_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace mlir::grid::core {

using Time = uint64_t;
inline constexpr Time kNever = ~Time{0};

/// A step function of time, with changes that can be tested before they are
/// committed. It is kept in buckets, so that both touch only the times
/// concerned.
class FreeCells {
public:
  /// From `time` on, `count` cells are free, or that many more.
  struct Step {
    Time time;
    int32_t count;
  };

  /// `initial` changes the `count` cells that are free at first, up to `end`.
  void reset(int32_t count, MutableArrayRef<Step> initial, Time end);

  void change(Time time, int32_t count);
  bool hasChanges() const { return !changes.empty(); }
  /// The first time in [`from`, `to`) at which the changes leave fewer than
  /// `needed` cells, or `kNever`.
  Time findShortage(Time from, Time to, int32_t needed) const;
  void commit();
  void discard() { changes.clear(); }

private:
  /// Its first step is at the time when the bucket starts.
  using Bucket = SmallVector<Step, 7>;

  Time findBelow(Time from, Time to, int32_t needed) const;
  void add(Time from, Time to, int32_t count);

  unsigned shift = 0;
  std::vector<Bucket> buckets;
  /// In time order. Their counts add up to 0.
  SmallVector<Step, 16> changes;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ANNEALING_FREECELLS_H

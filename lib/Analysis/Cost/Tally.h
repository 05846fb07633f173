//===- Tally.h - What one processor does in part of a round -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_TALLY_H
#define GRIDLOOM_LIB_ANALYSIS_COST_TALLY_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/MapVector.h"

#include <cstdint>

namespace mlir::grid::cost {

/// A round's effect on the clocks depends only on the total words between each
/// pair of processors, so messages with one target, flow and cause are merged.
/// Whatever changes a tally fails if a count passes 64 bits.
struct Tally {
  /// The row-major number of the processor that gets the words, or else of this
  /// one; their flow; and the cause that an `BreakdownBuilder` gives the send,
  /// or 0.
  using Key = std::tuple<uint32_t, unsigned, unsigned>;

  LogicalResult addWork(int64_t amount) {
    return failure(llvm::AddOverflow(work, amount, work));
  }
  LogicalResult addSteps(int64_t amount) {
    return failure(llvm::AddOverflow(steps, amount, steps));
  }
  LogicalResult addWords(Key key, int64_t amount) {
    int64_t &total = words[key];
    return failure(llvm::AddOverflow(total, amount, total));
  }
  LogicalResult add(const Tally &other, int64_t times = 1);
  /// Adds the first `count` terms of the sequence that starts with `samples`,
  /// and is a polynomial of a degree below their number.
  LogicalResult addSeries(ArrayRef<Tally> samples, int64_t count);

  /// Whether both have the same effect on the clocks, whatever their causes.
  bool costsTheSameAs(const Tally &other) const;

  int64_t work = 0;
  /// The steps that the work takes on lanes.
  int64_t steps = 0;
  /// No entry is zero.
  llvm::SmallMapVector<Key, int64_t, 4> words;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_TALLY_H

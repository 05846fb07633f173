//===- MemoryMeter.h - How full the memories get in a run -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_MEMORYMETER_H
#define GRIDLOOM_LIB_SIMULATOR_MEMORYMETER_H

#include "Buffer.h"

namespace mlir::grid {

/// Follows the buffers that a run allocates, on a processor and in each store.
class MemoryMeter {
public:
  explicit MemoryMeter(func::FuncOp function);

  void add(const Buffer &buffer);
  void remove(const Buffer &buffer);

  /// The most that a processor has held so far.
  int64_t getPeakWords() const { return gauges.back().peakWords; }
  int64_t getPeakBytes() const { return gauges.back().peakBytes; }
  /// What one copy of each store holds now.
  SmallVector<Footprint, 4> measureStores() const;

  /// Fails if a memory has overflowed. Only the end of the run tells which size
  /// would do, so an overflow does not stop it.
  LogicalResult checkCapacities() const;

private:
  struct Gauge {
    /// Empty for the general memory of a processor.
    std::string name;
    std::optional<Capacity> capacity;
    int64_t words = 0;
    int64_t bytes = 0;
    int64_t peakWords = 0;
    int64_t peakBytes = 0;
    /// In the order of allocation: now, and at the first overflow.
    SmallVector<const Buffer *> live;
    SmallVector<const Buffer *> overflowing;
  };

  /// The gauge of the buffer's memory and, on a processor, also that of the
  /// total.
  SmallVector<Gauge *, 2> getGauges(const Buffer &buffer);
  static LogicalResult reportOverflow(const Gauge &gauge, Capacity capacity);

  size_t numStores;
  /// The stores, the memories of a processor with its general one last, and all
  /// of those together.
  SmallVector<Gauge, 0> gauges;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_MEMORYMETER_H

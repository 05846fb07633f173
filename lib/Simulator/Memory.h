//===- Memory.h - The memories of all processors ----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_MEMORY_H
#define GRIDLOOM_LIB_SIMULATOR_MEMORY_H

#include "MemoryMeter.h"

namespace mlir::grid {

/// The most bytes in the parts of buffers that have been stored to or sent to,
/// together with the messages of one round.
inline constexpr int64_t kMaxSimulatedBytes = int64_t{16} << 30;

/// Owns the buffers of a function, and keeps them within the limits.
class Memory {
public:
  Memory(func::FuncOp function, const Description &machine,
         const Booking &booking);

  Buffer &getBuffer(Value value) const { return *buffers.at(value); }

  LogicalResult allocate(Buffer *buffer);
  void release(Buffer *buffer);
  /// A part stays touched for as long as this does not change.
  int64_t getNumReleases() const { return numReleases; }
  const MemoryMeter &getMeter() const { return meter; }

  /// Accounts for the parts of `count` processors, which are about to be
  /// written. Threads may touch different parts concurrently if `defersErrors`
  /// is set.
  LogicalResult touch(Buffer &buffer, int64_t first, int64_t count = 1,
                      bool defersErrors = false) {
    bool *touched = buffer.touched + buffer.getPart(first);
    for (int64_t k = 0; k < count; ++k)
      if (!touched[k] && failed(touchFirst(buffer, touched[k], defersErrors)))
        return failure();
    return success();
  }

  /// Whether `bytes` more stay within the limit.
  bool hasRoom(int64_t bytes) const {
    return touchedBytes.load(std::memory_order_relaxed) + bytes <=
           kMaxSimulatedBytes;
  }
  /// Counts the bytes of messages against the limit. A negative number releases
  /// them.
  void charge(int64_t bytes) { touchedBytes += bytes; }
  static LogicalResult reportFull(Operation *op);

  /// The words that hold a value on each processor, in row-major order.
  std::vector<int64_t> countWrittenWords() const;

private:
  LogicalResult touchFirst(Buffer &buffer, bool &isTouched, bool defersErrors);

  MemoryMeter meter;
  const Description &machine;
  DenseMap<Value, std::unique_ptr<Buffer>> buffers;
  std::atomic<int64_t> touchedBytes = 0;
  int64_t numReleases = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_MEMORY_H

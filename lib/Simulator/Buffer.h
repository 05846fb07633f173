//===- Buffer.h - The words of a buffer on every processor ------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_BUFFER_H
#define GRIDLOOM_LIB_SIMULATOR_BUFFER_H

#include "gridloom/Dialect/Booking.h"

#include <memory>

namespace mlir::grid {

/// Zeroed address space, whose pages take memory only once they are written.
class Reservation {
public:
  Reservation() = default;
  explicit Reservation(size_t bytes);

  /// Null if the system refused.
  std::byte *data() const { return pages.get(); }
  /// Worthwhile if most of the reservation will be written.
  void preferLargePages() const;
  /// Faults in the pages of `bytes` now, without changing their contents.
  static void prepare(MutableArrayRef<std::byte> bytes);

private:
  struct Unmap {
    void operator()(std::byte *start) const;
    size_t bytes;
  };
  std::unique_ptr<std::byte, Unmap> pages{nullptr, Unmap{0}};
};

/// The arrays of a buffer. Each holds all parts, and is null while the buffer
/// is not allocated.
struct BufferStorage {
  /// An unwritten word holds zero bits.
  std::byte *words = nullptr;
  /// For each word, 1 if it holds a value and else 0.
  std::byte *written = nullptr;
  /// For each word, 1 if a store or a message of this round is known to write
  /// it, and else 0. Used to detect collisions.
  std::byte *claimed = nullptr;
  /// For each part, the number of its latest `Collisions::Arrival` in this
  /// round.
  uint32_t *arrivals = nullptr;
  /// For each part, whether it counts against the limit on simulated memory.
  bool *touched = nullptr;
  int64_t numTouched = 0;
  Reservation storage;
};

/// A `grid.home` or a `grid.alloc`. It has one part for each processor, in
/// row-major order, or for each copy of a store.
struct Buffer : BufferStorage {
  Buffer(TypedValue<BufferType> value, const Booking &booking,
         const Description &machine, size_t number);

  int64_t getNumParts() const { return extents.front(); }
  /// What a part counts against the limit on simulated memory.
  int64_t getPartBytes() const { return size * (wordBytes + 1); }
  /// The number of the part that a message to or from a processor reaches.
  int64_t getPart(int64_t processor) const {
    return store ? store->getCopy(grid, grid.pointAt(processor)) : processor;
  }

  /// The buffer's name and shape, for errors.
  std::string describe() const;
  /// The subscripts of a word of one part, as `[1, 2]`.
  std::string describeWord(int64_t word) const;

  TypedValue<BufferType> value;
  /// Its index among the buffers of the function.
  size_t number;
  ArrayRef<int64_t> shape;
  /// The number of parts, and then the shape.
  SmallVector<int64_t, 4> extents;
  /// The words in one part.
  int64_t size;
  int64_t wordBytes;
  /// The size of a word on the simulated machine. The host may pad it to
  /// `wordBytes`.
  int64_t valueBytes;
  Site site;
  /// Null unless the buffer is in a store.
  const Store *store;
  Geometry grid;
};

/// Starts an error at `op` about what a processor does there.
InFlightDiagnostic emitFault(Operation *op, Point processor);

/// Writes numbers as `[1, 2]`.
std::string describeList(ArrayRef<int64_t> numbers);
/// Writes a processor as a program names it: `(1, 2)` or `snake(3)`.
std::string describePlace(Curve curve, ArrayRef<int64_t> coordinates);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_BUFFER_H

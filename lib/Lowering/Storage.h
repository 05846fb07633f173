//===- Storage.h - The buffers of a distributed function --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_STORAGE_H
#define GRIDLOOM_LIB_LOWERING_STORAGE_H

#include "NestBuffers.h"

#include "gridloom/Algorithms/Algorithms.h"
#include "gridloom/Lowering/Memory.h"

#include <deque>

namespace mlir::grid {

struct PlannedBuffer {
  /// For the buffer of an array's own words, while the array has its layout.
  Home getHome() const;
  BufferType getType() const;

  Value array;
  /// Empty for the buffer that goes by the array's name.
  std::string suffix;
  Contraction contraction;
  /// The first and last ops of the function that need it; null if all do.
  Operation *first = nullptr;
  Operation *last = nullptr;
  /// The result of its `grid.home` or `grid.alloc`, once that is emitted.
  Value value;
};

/// A `CopyClass` of one nest, and its buffer.
struct PlannedPart {
  IntegerSet condition;
  PlannedBuffer *buffer;
};

struct Storage {
  /// Plans each distinct nest alone with `first`, and unites the margins of the
  /// home buffers. What overflows the memory is planned again, up to `last`,
  /// and then without the margins that outlast a nest.
  static FailureOr<Storage> plan(func::FuncOp function, Packing first,
                                 Packing last);

  Storage() = default;
  Storage(Storage &&) noexcept = default;
  Storage &operator=(Storage &&) noexcept = default;

  /// In the unit of the memory. A need that is unknown exceeds all others.
  int64_t getPeak() const;

  /// Those that are on the processors.
  SmallVector<NestOp> nests;
  std::deque<PlannedBuffer> buffers;
  DenseMap<Value, PlannedBuffer *> homes;
  /// For each nest, in the order of `getUsedArrays`.
  DenseMap<Operation *, SmallVector<SmallVector<PlannedPart, 1>, 0>> parts;
  /// For each primitive, and each copy to or from a store.
  DenseMap<Operation *, Setting> settings;
  SmallVector<MemoryNeed, 0> needs;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_STORAGE_H

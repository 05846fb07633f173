//===- Storage.h - Which buffer holds each copy of a word -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_STORAGE_H
#define GRIDLOOM_LIB_LOWERING_STORAGE_H

#include "Folding.h"

#include "gridloom/Algorithms/Algorithms.h"
#include "gridloom/Lowering/Memory.h"

#include <deque>

namespace mlir::grid {

struct PlannedBuffer {
  /// For the buffer of an array's own words, while the array has its layout.
  Home getHome() const;
  BufferType getType() const;
  Footprint getFootprint() const;

  std::string name;
  Value array;
  Folding folding;
  /// The first and last ops of the function that need it; null if all do.
  Operation *first = nullptr;
  Operation *last = nullptr;
  /// The result of its `grid.home` or `grid.alloc`, once that is emitted.
  Value value;
};

/// Some of the copies of an array's words. Of a list of parts, the first whose
/// condition holds has the word.
struct Part {
  /// One polyhedron, over the processor and the word's subscripts.
  IntSet condition;
  PlannedBuffer *buffer;
};

struct NestStorage {
  Activity activity;
  DenseMap<Value, SmallVector<Part, 1>> parts;
};

/// The buffers of a distributed function.
struct Storage {
  /// Favours few and plainly indexed buffers, unless they overflow the memory.
  /// Unless it `isThorough`, a nest is left unfinished once it overflows.
  static FailureOr<Storage> plan(func::FuncOp function, bool isThorough);
  /// Like `plan`, but spends all the analysis that it may before it overflows.
  static FailureOr<Storage> planToFit(func::FuncOp function);
  /// Gives each array one buffer of its full size.
  static FailureOr<Storage> planWhole(func::FuncOp function);

  Storage() = default;
  Storage(Storage &&) noexcept = default;
  Storage &operator=(Storage &&) noexcept = default;

  std::deque<PlannedBuffer> buffers;
  DenseMap<Value, PlannedBuffer *> homes;
  DenseMap<Operation *, NestStorage> nests;
  /// For each primitive.
  DenseMap<Operation *, Setting> settings;
  SmallVector<MemoryNeed, 0> needs;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_STORAGE_H

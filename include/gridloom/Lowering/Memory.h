//===- Memory.h - What a distributed function keeps in memory ---*- C++ -*-===//

#ifndef GRIDLOOM_LOWERING_MEMORY_H
#define GRIDLOOM_LOWERING_MEMORY_H

#include "gridloom/Dialect/GridOps.h"

#include <string>

namespace mlir::grid {

/// The buffers that each processor holds while one op of a function runs.
struct MemoryNeed {
  struct Buffer {
    std::string name;
    Footprint size;
  };

  /// A nest or a primitive; or the function, for its homes alone.
  Operation *op = nullptr;
  /// In the unit of the function's memory.
  Capacity size;
  /// Whether analysing the nest spent its budget, leaving the need unknown.
  bool isTooIntricate = false;
  /// Whether this is the function's greatest need. Only that lists its buffers.
  bool isPeak = false;
  SmallVector<Buffer, 0> buffers;
};

/// What `lowerCollectives` would allocate for finished routes, op by op.
FailureOr<SmallVector<MemoryNeed, 0>> getMemoryNeeds(func::FuncOp function);

/// Reports that `need` is more than `memory`, listing its buffers, and advises
/// `enough`. `remedy` is any way out besides a larger memory.
LogicalResult reportOverflow(const MemoryNeed &need, Capacity memory,
                             Capacity enough, const Twine &remedy = "");

} // namespace mlir::grid

#endif // GRIDLOOM_LOWERING_MEMORY_H

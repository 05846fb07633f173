//===- Slice.h - The part of a function that decides its cost ---*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_SLICE_H
#define GRIDLOOM_LIB_ANALYSIS_COST_SLICE_H

#include "gridloom/Dialect/LaneLoops.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <optional>

namespace mlir::grid::cost {

/// The operands that decide whether and how often the regions of `op` run.
SmallVector<Value> getControlOperands(Operation *op);

/// Sorts the ops of a message program into those that are merely counted and
/// those that must be evaluated, because they decide what else runs or what is
/// sent.
class Slice {
public:
  Slice(func::FuncOp function, const LaneLoops &lanes);

  /// Whether `op` itself is a step of work when it executes.
  bool isCounted(Operation *op) const;
  /// Whether `op` is a load or a store, on a machine where those count.
  bool isCountedAccess(Operation *op) const;
  /// The operations in `op`, if their number is the same on each run and `op`
  /// has no other cost.
  std::optional<int64_t> getFixedWork(Operation *op) const;
  /// What keeps `value` from being known: a loaded word, an argument without a
  /// value, or the result of an op that cannot be evaluated. Null if known.
  Value getUnknownSource(Value value) const { return unknown.lookup(value); }
  /// Whether the cost depends on `value`, which is then known.
  bool isNeeded(Value value) const { return needed.contains(value); }

private:
  using Edges = DenseMap<Value, SmallVector<Value, 2>>;

  void addEdges(Operation *op);
  void spreadUnknown(Value source);
  std::optional<int64_t> sumFixedWork(Region &region) const;
  std::optional<int64_t> findFixedWork(Operation *op) const;

  /// From each value to those that are computed from it.
  Edges data;
  /// From each value to those that it is computed from or controlled by.
  Edges sources;
  /// The reverse of `sources`.
  Edges users;

  const LaneLoops &lanes;
  Description machine;
  /// The values that are computed from loaded words.
  DenseSet<Value> derived;
  DenseSet<Value> needed;
  DenseMap<Value, Value> unknown;
  DenseMap<Operation *, int64_t> fixedWork;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_SLICE_H

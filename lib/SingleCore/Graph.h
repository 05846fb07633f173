//===- Graph.h - A kernel's operations, and their loops ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_GRAPH_H
#define GRIDLOOM_LIB_SINGLECORE_GRAPH_H

#include "Program.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::grid::core {

/// The instances of the statements in one innermost loop, or the steps of a
/// named algorithm.
struct Group {
  size_t getDepth() const { return extents.size(); }
  ArrayRef<uint32_t> getPoint(size_t instance) const {
    return ArrayRef(points).slice(instance * getDepth(), getDepth());
  }

  /// The groups of a nest are consecutive. The first of them records how many
  /// outer loops they all share.
  unsigned nest = 0;
  unsigned numSharedLoops = 0;
  /// Whether the search must keep the order of its steps.
  bool isFixed = false;
  /// The extent of each loop, shifted to start at 0.
  SmallVector<uint32_t> extents;
  /// For each instance: the step that it stores, and the values of its loops.
  std::vector<Id> steps;
  std::vector<uint32_t> points;
};

/// A program whose steps are grouped by the loops that they came from. Only
/// true dependences remain, so the instances may run in any order, provided
/// that missing operands are computed first.
struct Graph {
  /// Whether `operand` of `step` is an earlier part of the same sum.
  bool continuesSum(Id step, Id operand) const {
    return sums[operand] == sums[step] && sums[step] != kNone;
  }

  Program program;
  std::vector<Group> groups;
  /// A sum is a tree of steps with one opcode, whose terms may be combined in
  /// any order. Maps each step of a sum to the sum's last step, and any other
  /// step to `kNone`.
  std::vector<Id> sums;
};

/// The number of uses of each step, not counting uses by dead steps.
std::vector<uint32_t> countUses(const Program &program);

/// Fills in `graph.sums`, for the opcodes that are `reorderable`.
void findSums(Graph &graph, const BitVector &reorderable);

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_GRAPH_H

//===- Forest.h - A program as trees of copies and sums ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_FOREST_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_FOREST_H

#include "../Cells.h"

#include "llvm/ADT/SmallVector.h"

#include <array>

namespace mlir::grid::core {

/// A moment at which the cells are counted. Each step of the skeleton has one
/// after each of these phases.
using Point = uint32_t;
enum Phase : uint8_t {
  /// The step has written its result.
  kComputed,
  /// The first add of its sum has run, and others follow.
  kAdding,
  kAdded,
  /// The step's operands have been copied outward.
  kSaved,
  /// The next step's operands have been copied inward, and then outward.
  kLoaded,
  kNumPhases
};

/// A value in one cell, from `start` and excluding `end`.
struct LiveRange {
  Point start = 0;
  Point end = 0;
  /// The cell's distance, less 1.
  uint32_t level = 0;
  uint32_t reads = 0;
  /// The earlier ranges of the tree that its copy or add reads.
  std::array<uint32_t, 2> operands = {kNone, kNone};
  /// Whether it is copied from an operand just before the step reads that.
  bool isCapture = false;
};

/// The shape and cells of a tree.
struct TreePlan {
  /// A value's original comes first, and a sum's terms do. If a new term t
  /// finishes a + (b + (c + t)), then both inner adds write one cell. The live
  /// range of c + t stands for both, and that of b + (c + t) is empty.
  std::vector<LiveRange> ranges;
  /// For a value, the range that serves each event. For a sum, the operands of
  /// its last add, whose result is a value with a tree of its own.
  std::vector<uint32_t> sources;
};

/// Either the replicas that take a value to its readers, or the adds that
/// gather the terms of a sum.
struct Tree {
  /// A step of the skeleton that reads the value, or that computes a term.
  struct Event {
    Point point;
    uint32_t reads;
  };

  /// The step that computes the value, or the sum's last add.
  Id step;
  bool isSum;
  /// When the value is written.
  Point start = 0;
  SmallVector<Event, 2> events;
  TreePlan plan;
};

/// Splits a program into its skeleton, which is the steps that keep their
/// order, and trees that can be planned one by one.
class Forest {
public:
  /// A longer sum is split, since planning takes cubic time.
  static constexpr uint32_t kMaxTerms = 32;

  /// `program` has no replicas, calls or dead steps.
  explicit Forest(const Program &program);

  Point getNumPoints() const { return (skeleton.size() + 1) * kNumPhases; }
  /// The program that the trees' plans describe. A distance may overflow.
  Allocation assemble() const;

  std::vector<Tree> trees;

private:
  void addRead(Id value, Point point);

  const Program &program;
  /// Starts with a placeholder, during which the inputs arrive.
  std::vector<Id> skeleton = {kNone};
  /// For each step, the tree of its value, and that of the sum that it ends.
  std::vector<uint32_t> valueTrees;
  std::vector<uint32_t> sumTrees;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_FOREST_H

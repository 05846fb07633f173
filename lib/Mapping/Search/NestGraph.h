//===- NestGraph.h - A function as distinct nests and arrays ----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_NESTGRAPH_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_NESTGRAPH_H

#include "../Model/Estimate.h"
#include "../Space/Rewrites.h"

#include "gridloom/Lowering/Isolate.h"
#include "gridloom/Mapping/Mapper.h"
#include "gridloom/Polyhedral/SetContext.h"

#include <deque>

namespace mlir::grid {

/// One or more equal nests, and all that is known of them apart from the rest
/// of their function. One thread at a time may work on it, within its `sets`.
struct DistinctNest {
  explicit DistinctNest(NestOp first) : isolated(first) {}

  const Model &getModel() const { return profile->getModel(); }
  /// Whether its average candidate takes more work than the whole search may.
  bool isSlow(double effort) const;

  mutable SetContext sets;
  IsolatedNest isolated;
  /// Their numbers in the function.
  SmallVector<unsigned> members;
  /// Null if the nest is too intricate to analyse.
  std::unique_ptr<NestProfile> profile;
  std::unique_ptr<RewriteSites> sites;
  std::vector<SmallVector<Anchor>> anchors;
  /// Work that isl does not count, in as many of its operations.
  uint64_t otherWork = 0;
  uint64_t numLowered = 0;
  /// Whether the first candidate had exact figures. If not, the analysis takes
  /// too long for this nest, and estimates decide between its candidates.
  std::optional<bool> isAnalysable;
  /// Whether one that has them is known to fit. No estimate can beat that.
  bool hasExactFit = false;
  /// Whether the user has been told that its search ended early.
  mutable bool isCutShort = false;
};

/// The nests of a function, and the arrays that pass between them.
class NestGraph {
public:
  struct Array {
    Value value;
    LayoutRule rule;
    unsigned numUsers = 0;
    /// Arrays that equal nests use in the same way have one class, and choose
    /// among the same layouts.
    unsigned layoutClass = 0;

    bool isShared() const { return numUsers > 1; }
  };
  struct Nest {
    NestOp op;
    unsigned distinct = 0;
    /// In the order of the isolated function's.
    SmallVector<unsigned> arrays;
  };

  explicit NestGraph(func::FuncOp function);

  /// Profiles the distinct nests.
  LogicalResult analyze(const SearchOptions &options);
  /// Runs `task` on each distinct nest, within its sets and on threads.
  LogicalResult forEachDistinct(function_ref<LogicalResult(unsigned)> task);

  /// An array of the first member of a distinct nest.
  const Array &getArray(unsigned distinctNest, unsigned position) const {
    return arrays[nests[distinct[distinctNest].members.front()]
                      .arrays[position]];
  }
  /// The operations of all members of a distinct nest.
  double getOps(unsigned distinctNest) const;
  /// The distinct nest with the most of them.
  unsigned getHeaviest() const;
  /// The most indices of any dimension of `wanted` that the nests use.
  int64_t getUsedExtent(ArrayRef<Value> wanted) const;
  /// For each nest, the homes of the arrays that are live during it, under a
  /// layout for each array: those of its own arrays, and those of the others.
  SmallVector<std::pair<Footprint, Footprint>>
  getLiveHomes(ArrayRef<AffineMap> layouts) const;
  bool hasSlowNest(double effort) const;
  uint64_t getWorkDone() const;
  uint64_t countLowered() const;

  func::FuncOp function;
  std::vector<Array> arrays;
  std::vector<Nest> nests;
  std::deque<DistinctNest> distinct;
  unsigned numClasses = 0;
  bool hasPrimitives = false;

private:
  void findDistinct();

  /// For each array, the first nest during which it is live, and the first
  /// after that during which it is not.
  SmallVector<std::pair<unsigned, unsigned>> lifetimes;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_NESTGRAPH_H

//===- Steps.h - A function as arrays and their users -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_RESIDENCE_STEPS_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_RESIDENCE_STEPS_H

#include "../Tilings/Room.h"
#include "GroupSearch.h"

namespace mlir::grid::tiling {

/// An array that lives in a store.
struct StoredArray {
  Value value;
  /// The first and the last step that use it.
  unsigned first;
  unsigned last;
  /// In the unit of the keeping store.
  int64_t size;
  /// Whether the search leaves its residence alone, and whether that is an
  /// inner store already.
  bool isPinned;
  bool isResident;
  /// Whether it has words before its first use, and whether they are wanted
  /// after its last.
  bool isInput;
  bool isOutput;
  /// The transfers of all its words that an inner residence takes.
  int numMoves;
};

/// An op at the top of the function that uses arrays.
struct Step {
  Operation *op;
  /// Set if it may be fused.
  std::optional<fusion::BoxNest> box;
  /// The same for equal nests.
  unsigned kind = 0;
  SmallVector<PricedKernel, 1> kernels;
  SmallVector<unsigned, 4> arrays;
  /// Of an op that is no nest: for each array, the values that it moves.
  SmallVector<double, 3> values;
  /// What is free in the keeping store, before the search adds residents; and
  /// what the residents that start here have taken.
  int64_t room = 0;
  int64_t starting = 0;
  /// What its smallest tiles take, or the tiles that the user gave it.
  int64_t reserve = 0;
  /// The first and the last step of the group that the user has put it in.
  std::optional<std::pair<unsigned, unsigned>> group;
};

struct Steps {
  /// Fails on a group that cannot be fused.
  static FailureOr<Steps> get(func::FuncOp function, const NestTasks &tasks,
                              unsigned store, Roofline &roofline);

  std::vector<Step> all;
  std::vector<StoredArray> arrays;
  DenseMap<Value, unsigned> numbers;
};

/// The store in which the search keeps arrays, if the machine has one for that.
std::optional<unsigned> getKeepingStore(const Hierarchy &hierarchy);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_RESIDENCE_STEPS_H

//===- Topology.h - Processors, and how many a map reaches ------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SPACE_TOPOLOGY_H
#define GRIDLOOM_LIB_MAPPING_SPACE_TOPOLOGY_H

#include "gridloom/Machine/Geometry.h"
#include "gridloom/Polyhedral/Model.h"

#include "mlir/IR/BuiltinTypes.h"

namespace mlir::grid {

/// A grid, and the way in which a candidate names its processors.
struct Topology {
  Geometry grid;
  Curve curve;
  bool isSystolic = false;
  /// For each axis, the size of the blocks that are dealt out in cycles; or 0
  /// if each processor gets one block.
  std::array<int64_t, 2> blocks = {0, 0};

  bool isCyclic() const { return blocks[0] != 0 || blocks[1] != 0; }
  /// The mean distance between processors whose coordinates follow each other.
  double getMeanHop() const {
    return curve == Curve::ZOrder || curve == Curve::RowMajor ? 2 : 1;
  }
  SmallVector<int64_t, 2> getExtents() const { return grid.getExtents(curve); }
};

/// The range of each subscript.
SmallVector<Interval> getWordRanges(MemRefType type);

/// How many values `expr` takes at most, for loops with these ranges.
double countValues(AffineExpr expr, ArrayRef<Interval> ranges);

/// Whether the row and the column follow the same loops, as on a diagonal.
bool isDiagonal(AffineMap place);

/// How many processors `place` reaches, for loops with these ranges.
double getSpread(AffineMap place, ArrayRef<Interval> ranges);

/// How many processors hold some of an array.
double getSpan(Value array, AffineMap layout);

/// The value of `expr`. If `smooth`, its outermost quotients are not rounded,
/// but shifted so that the middle of a block is the block's number.
double evaluate(AffineExpr expr, ArrayRef<int64_t> point, bool smooth);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SPACE_TOPOLOGY_H

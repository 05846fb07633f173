//===- AutomaticGrid.cpp - The grid of --grid=auto ------------------------===//

#include "gridloom/Mapping/AutomaticGrid.h"

#include "gridloom/Algorithms/Algorithms.h"
#include "gridloom/Dialect/Program.h"

#include <cmath>

namespace mlir::grid {

/// A matrix keeps its shape. Other words lie on a square, or on two side by
/// side if they are a power of two that fills those.
static Geometry getGridFor(MemRefType type) {
  auto extents = llvm::filter_to_vector(
      type.getShape(), [](int64_t extent) { return extent > 1; });
  int64_t words = std::max<int64_t>(type.getNumElements(), 1);
  if (extents.size() == 2)
    return {extents[0], extents[1]};
  if (llvm::isPowerOf2_64(words)) {
    int64_t rows = int64_t{1} << llvm::Log2_64(words) / 2;
    return {rows, words / rows};
  }
  auto side = static_cast<int64_t>(std::ceil(std::sqrt(words)));
  return {side, side};
}

Geometry getAutomaticGrid(func::FuncOp function) {
  Geometry grid;
  int64_t most = 1;
  for (Value array : getArrays(function)) {
    auto type = cast<MemRefType>(array.getType());
    if (type.getNumElements() > most)
      grid = getGridFor(type);
    most = std::max(most, type.getNumElements());
  }
  for (MatmulOp op : function.getOps<MatmulOp>()) {
    int64_t side =
        op.getAlgorithm() == Algorithm::S3mm ? getStrassenSide(op) : 1;
    grid = {std::max(grid.rows, side), std::max(grid.cols, side)};
  }
  return grid;
}

} // namespace mlir::grid

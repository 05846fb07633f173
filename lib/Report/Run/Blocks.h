//===- Blocks.h - A large grid, drawn small ---------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REPORT_RUN_BLOCKS_H
#define GRIDLOOM_LIB_REPORT_RUN_BLOCKS_H

#include "gridloom/Machine/Geometry.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::grid {

/// Cuts a grid into squares of processors, each of which is drawn as one cell.
struct Blocks {
  /// The most cells to a side between which arrows can be told apart.
  static constexpr int64_t kMaxArrowSide = 32;

  /// The smallest squares that leave at most `limit` cells to a side.
  Blocks(Geometry grid, int64_t limit)
      : grid(grid),
        side(llvm::divideCeilSigned(std::max(grid.rows, grid.cols), limit)),
        cells{llvm::divideCeilSigned(grid.rows, side),
              llvm::divideCeilSigned(grid.cols, side)} {}

  /// Once processors must be merged, larger cells make the clearer picture.
  static Blocks forArrows(Geometry grid) {
    Blocks single(grid, kMaxArrowSide);
    return single.side == 1 ? single : Blocks(grid, kMaxArrowSide / 2);
  }

  unsigned getCell(Point processor) const {
    return cells.indexOf({processor.row / side, processor.col / side});
  }

  /// The largest of the processors' `values` in each cell, so that no hot spot
  /// is lost.
  std::vector<int64_t> shrink(ArrayRef<int64_t> values) const {
    std::vector<int64_t> largest(cells.size());
    for (int64_t k = 0; k < grid.size(); ++k) {
      int64_t &cell = largest[getCell(grid.pointAt(k))];
      cell = std::max(cell, values[k]);
    }
    return largest;
  }

  /// The same, with the first processor that has the largest of all.
  llvm::json::Object toHeatMap(ArrayRef<int64_t> values) const {
    return llvm::json::Object{
        {"values", shrink(values)},
        {"hottest", std::ranges::max_element(values) - values.begin()}};
  }

  llvm::json::Object toJson() const {
    return llvm::json::Object{
        {"side", side}, {"rows", cells.rows}, {"cols", cells.cols}};
  }

  Geometry grid;
  int64_t side;
  Geometry cells;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REPORT_RUN_BLOCKS_H

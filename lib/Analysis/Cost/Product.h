//===- Product.h - A cost that is a row's part times a column's -*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_PRODUCT_H
#define GRIDLOOM_LIB_ANALYSIS_COST_PRODUCT_H

#include "gridloom/Machine/Geometry.h"
#include "llvm/ADT/MapVector.h"

#include <optional>
#include <vector>

namespace mlir::grid::cost {

/// What one instruction costs on the processors where some rows meet some
/// columns. A processor's amount is the weight of its row times that of its
/// column, and these amounts add up to less than 2^62.
struct Product {
  /// A row or a column.
  struct Line {
    bool operator==(const Line &) const = default;
    int64_t getHops() const { return std::abs(target - place); }

    int32_t place;
    /// Where the words go, or else `place` again.
    int32_t target;
    int64_t weight;
  };

  bool operator==(const Product &) const = default;
  int64_t size() const { return std::ssize(rows) * std::ssize(cols); }

  int64_t getTotal() const {
    auto sum = [](ArrayRef<Line> lines) {
      return llvm::sum_of(llvm::map_range(lines, std::mem_fn(&Line::weight)),
                          int64_t{0});
    };
    return sum(rows) * sum(cols);
  }

  /// Calls `visit` with each processor, its target and its amount.
  template <typename Visit>
  void forEach(Visit visit) const {
    for (Line row : rows)
      for (Line col : cols)
        visit(Point{row.place, col.place}, Point{row.target, col.target},
              row.weight * col.weight);
  }

  /// Calls `visit` with a number of hops and an amount that travels that far. A
  /// number of hops may come more than once.
  void forEachDistance(function_ref<void(int64_t, int64_t)> visit) const {
    auto group = [](ArrayRef<Line> lines) {
      llvm::SmallMapVector<int64_t, int64_t, 4> sums;
      for (size_t k = 0; k < lines.size();) {
        int64_t hops = lines[k].getHops();
        int64_t sum = 0;
        for (; k < lines.size() && lines[k].getHops() == hops; ++k)
          sum += lines[k].weight;
        sums[hops] += sum;
      }
      return sums;
    };
    auto across = group(cols);
    for (auto [rowHops, rowSum] : group(rows))
      for (auto [colHops, colSum] : across)
        visit(rowHops + colHops, rowSum * colSum);
  }

  /// The flow of the words. Without one, the amounts are operations.
  std::optional<unsigned> flow;
  /// Null unless the words are sent.
  Operation *send = nullptr;
  /// On lanes, `first` operations take `second` steps.
  std::pair<int64_t, int64_t> opsAndSteps = {1, 1};
  std::vector<Line> rows;
  std::vector<Line> cols;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_PRODUCT_H

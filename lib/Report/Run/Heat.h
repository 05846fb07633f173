//===- Heat.h - Totals for each processor -----------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REPORT_RUN_HEAT_H
#define GRIDLOOM_LIB_REPORT_RUN_HEAT_H

#include "Blocks.h"
#include "gridloom/Simulator/Observer.h"

namespace mlir::grid {

/// Counts each processor's work, its traffic, and the most words that it holds.
class HeatRecorder : public Observer {
public:
  explicit HeatRecorder(Geometry grid)
      : Observer(Detail::Profile), grid(grid), work(grid.size()),
        traffic(grid.size()), memory(grid.size()) {}

  void onWork(Point processor, int64_t ops, int64_t start,
              int64_t steps) override {
    work[grid.indexOf(processor)] += ops;
  }

  void onMessage(const Message &message) override {
    for (int64_t node : {message.sourceNode, message.destNode})
      if (node < grid.size())
        traffic[node] += message.words;
  }

  void onMemory(ArrayRef<int64_t> words) override {
    for (auto [peak, held] : llvm::zip_equal(memory, words))
      peak = std::max(peak, held);
  }

  llvm::json::Object toJson() const {
    Blocks blocks(grid, kMaxSide);
    return llvm::json::Object{{"blocks", blocks.toJson()},
                              {"work", blocks.toHeatMap(work)},
                              {"traffic", blocks.toHeatMap(traffic)},
                              {"memory", blocks.toHeatMap(memory)}};
  }

private:
  static constexpr int64_t kMaxSide = 128;

  Geometry grid;
  std::vector<int64_t> work;
  std::vector<int64_t> traffic;
  std::vector<int64_t> memory;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REPORT_RUN_HEAT_H

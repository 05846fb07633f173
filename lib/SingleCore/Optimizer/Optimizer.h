//===- Optimizer.h - Searches for the cheapest code of a graph --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_OPTIMIZER_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_OPTIMIZER_H

#include "Order.h"

namespace mlir::grid::core {

struct Solution {
  Program program;
  /// The cell of each step, counted from 1.
  std::vector<uint32_t> cells;
  /// The tiling that the program was derived from, and the number of candidates
  /// that were evaluated.
  Order order;
  int64_t numEvaluated = 0;
};

Solution optimize(const Graph &graph, double effort, uint64_t seed);

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_OPTIMIZER_H

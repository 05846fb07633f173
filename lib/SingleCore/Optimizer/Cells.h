//===- Cells.h - Gives each value a cell ------------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_CELLS_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_CELLS_H

#include "Order.h"

namespace mlir::grid::core {

/// The live range of a value. It excludes `end`, since a step may write its
/// result to a cell that it reads.
struct Lifetime {
  uint32_t start = 0;
  uint32_t end = 0;
  uint32_t reads = 0;
};

/// The lifetime of each step. A call's is empty, and gets no cell.
std::vector<Lifetime> getLifetimes(const Program &program);

/// A quick estimate that assigns no cells. It lets each lifetime take a
/// fraction of a cell, and puts the most frequently read nearest.
double estimateEnergy(ArrayRef<Lifetime> lifetimes);

/// The cell of each lifetime, counted from 1.
using Cells = std::vector<uint32_t>;

/// Gives each cell in turn, nearest first, the disjoint lifetimes with the most
/// reads in total.
Cells assignCells(ArrayRef<Lifetime> lifetimes);

/// Anneals the assignment by swapping lifetimes between cells. `work` is
/// roughly the number of lifetimes to visit.
void improveCells(ArrayRef<Lifetime> lifetimes, Cells &cells, int64_t work,
                  Random &random);

int64_t getEnergy(ArrayRef<Lifetime> lifetimes, const Cells &cells);

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_CELLS_H

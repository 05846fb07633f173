//===- Cells.h - Gives each value a cell ------------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_CELLS_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_CELLS_H

#include "../Program.h"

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

/// The distance of each lifetime's cell, or 0 if it has none. The cells can be
/// chosen last: if at most 3 lifetimes at distance 2 are ever live at once,
/// say, then its 3 cells suffice for all of them.
using Distances = std::vector<uint32_t>;

inline int32_t countCellsAt(uint32_t distance) {
  return static_cast<int32_t>(2 * distance - 1);
}

/// Gives each cell in turn, from `nearest` outward, the disjoint lifetimes with
/// the most reads in total.
Distances assignDistances(ArrayRef<Lifetime> lifetimes, uint32_t nearest = 1);

/// The cell of each lifetime, counted from 1. A lifetime that finds its
/// distance full takes the next one with room.
std::vector<uint32_t> assignCells(ArrayRef<Lifetime> lifetimes,
                                  const Distances &distances);

int64_t getEnergy(ArrayRef<Lifetime> lifetimes, const Distances &distances);

/// A program, and where its values lie.
struct Allocation {
  int64_t getEnergy() const {
    return core::getEnergy(getLifetimes(program), distances);
  }

  Program program;
  Distances distances;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_CELLS_H

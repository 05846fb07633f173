//===- Relaxation.h - Plans copies, sums and cells together -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_RELAXATION_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_RELAXATION_H

#include "../Cells.h"
#include "../Random.h"

namespace mlir::grid::core {

/// Rebuilds the replicas and the sums of `program`, and allocates it. Its other
/// steps keep their order. It must have no replicas, calls or dead steps. The
/// time is about that of `numSweeps` passes over the program, of which it needs
/// some tens.
Allocation allocateByRelaxation(const Program &program, int64_t numSweeps,
                                Random &random);

/// A figure that ranks programs by the energy of such an allocation.
double estimateByRelaxation(const Program &program, Random &random);

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RELAXATION_RELAXATION_H

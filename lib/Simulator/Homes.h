//===- Homes.h - Arrays into their homes and back ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_HOMES_H
#define GRIDLOOM_LIB_SIMULATOR_HOMES_H

#include "Memory.h"
#include "Partition.h"
#include "ThreadPool.h"
#include "gridloom/Data/HostArray.h"
#include "gridloom/Simulator/Simulator.h"

namespace mlir::grid {

/// Allocates the buffer of each home, and puts each word of the argument or
/// constant that lives in `partition` in its slot. Fails unless every such word
/// has a slot to itself.
LogicalResult fillHomes(func::FuncOp function, const ArgumentAccess &access,
                        const Partition &partition, Memory &memory,
                        ThreadPool &pool);

/// Gathers the array from the slots of its home. In a communicator, the first
/// rank gets it all, and the others an empty array.
FailureOr<HostArray> readHome(HomeOp home, const Partition &partition,
                              const Memory &memory);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_HOMES_H

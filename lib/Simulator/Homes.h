//===- Homes.h - Arrays into their homes and back ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_HOMES_H
#define GRIDLOOM_LIB_SIMULATOR_HOMES_H

#include "Band.h"
#include "Crew.h"
#include "Memory.h"
#include "gridloom/Data/HostArray.h"
#include "gridloom/Simulator/Simulator.h"

namespace mlir::grid {

/// Allocates the buffer of each home, and puts each word of the argument or
/// constant that lives in `band` in its slot. Fails unless every such word has
/// a slot to itself.
LogicalResult fillHomes(func::FuncOp function, const ArgumentAccess &access,
                        const Band &band, Memory &memory, Crew &crew);

/// What the slots of a filled home hold. In a team, the first member gets it
/// all, and the others an empty array.
FailureOr<HostArray> readHome(HomeOp home, const Band &band,
                              const Memory &memory);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_HOMES_H

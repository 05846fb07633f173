//===- Homes.h - Arrays into their homes and back ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_HOMES_H
#define GRIDLOOM_LIB_SIMULATOR_HOMES_H

#include "Memory.h"
#include "gridloom/Data/HostArray.h"

namespace mlir::grid {

/// Whether `home` is that of a result, whose words start unwritten.
bool isResult(HomeOp home);

/// Allocates the buffer of `home`, and puts each word of the argument or
/// constant in its slot. Fails unless every word has a slot to itself.
LogicalResult fillHome(HomeOp home, ArrayRef<HostArray> arguments,
                       Memory &memory);

/// Copies what the slots of a filled home hold into `array`.
void readHome(HomeOp home, const Memory &memory, HostArray &array);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_HOMES_H

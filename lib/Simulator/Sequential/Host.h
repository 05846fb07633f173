//===- Host.h - The host's side of a sequential run -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_HOST_H
#define GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_HOST_H

#include "Guards.h"
#include "gridloom/Data/HostArray.h"

#include <map>

namespace mlir::grid {

/// The outputs of a run, by number. An array of tracked words has an extra last
/// dimension of f64.
using OutputArrays = std::map<unsigned, HostArray>;

/// Compiles `module`, which is in the LLVM dialect, and calls its entry, which
/// works on `arguments` in place. `outputs` has the type of the words of each
/// output that the entry passes to the host.
FailureOr<OutputArrays> execute(ModuleOp module, ArrayRef<FaultSite> faultSites,
                                MutableArrayRef<HostArray> arguments,
                                const std::map<unsigned, Type> &outputs);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_HOST_H

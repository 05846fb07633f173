//===- Guards.h - Errors in place of signals --------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_GUARDS_H
#define GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_GUARDS_H

#include "mlir/IR/BuiltinOps.h"

#include <string>
#include <vector>

namespace mlir::grid {

/// A check that can fail in a sequential run, and its error.
struct FaultSite {
  Location location;
  std::string message;
};

/// Guarded code calls this with the number of a fault site. It must not return.
inline constexpr StringLiteral kFaultFunction = "host.fault";

/// Makes a module of `scf` loops over memrefs safe to run in this process:
/// assertions, divisions and subscripts call `kFaultFunction` when they fail,
/// and the stack stays small. Scratch words and `undef` become zero, as
/// unwritten words read in the simulator.
std::vector<FaultSite> addGuards(ModuleOp module);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_GUARDS_H

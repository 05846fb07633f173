//===- Entry.h - Between the host and a compiled source ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_ENTRY_H
#define GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_ENTRY_H

#include "gridloom/Data/HostArray.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Takes and returns nothing.
inline constexpr StringLiteral kEntryFunction = "host.entry";

/// An external global with the words of an argument, in row-major order.
inline std::string getArgumentSymbol(size_t k) {
  return "host.argument" + std::to_string(k);
}

/// An external function that takes `k`, and output `k` as an unranked memref.
/// The outputs are the final values of the arguments, and then the results.
inline std::string getOutputSymbol(size_t k) {
  return "host.output" + std::to_string(k);
}

/// Adds the entry, which calls the bufferized `function` and passes `outputs`
/// to the host. Only the shapes of `arguments` matter.
FailureOr<func::FuncOp> addEntry(func::FuncOp function,
                                 ArrayRef<HostArray> arguments,
                                 ArrayRef<unsigned> outputs);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SEQUENTIAL_ENTRY_H

//===- Simulator.h - Runs programs on real values ---------------*- C++ -*-===//

#ifndef GRIDLOOM_SIMULATOR_SIMULATOR_H
#define GRIDLOOM_SIMULATOR_SIMULATOR_H

#include "gridloom/Data/HostArray.h"
#include "gridloom/Machine/Figures.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

class Observer;
class Communicator;

struct SimulationOptions {
  ArrayRef<Observer *> observers;
  /// Neither of these changes a value or a figure. In a communicator, only the
  /// first rank has figures, and no observer may ask for a profile.
  unsigned threads = 1;
  Communicator *communicator = nullptr;
};

/// How a simulation gets its arguments and gives them back, so that nobody need
/// hold a second copy of them all.
struct ArgumentAccess {
  /// `count` words of an argument in row-major order, from word `first` on.
  function_ref<FailureOr<HostArray>(BlockArgument, int64_t first,
                                    int64_t count)>
      read;
  /// Receives the final contents of an array, on the first rank only. It may be
  /// null, but then on all ranks of a communicator.
  function_ref<LogicalResult(BlockArgument, HostArray)> write;
};

/// Executes a message program and counts what it does. A fault of the program
/// is reported as an error at its location.
FailureOr<Figures> simulate(func::FuncOp function, const ArgumentAccess &access,
                            const SimulationOptions &options);

/// The same, where `arguments` has an entry for each argument of `function`.
/// The arrays among them are replaced.
FailureOr<Figures> simulate(func::FuncOp function,
                            MutableArrayRef<HostArray> arguments,
                            ArrayRef<Observer *> observers = {});

} // namespace mlir::grid

#endif // GRIDLOOM_SIMULATOR_SIMULATOR_H

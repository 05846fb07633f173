//===- Sequential.h - Runs a source on one core -----------------*- C++ -*-===//
//
// Both runs take a function without grid ops, and lower it by MLIR's own
// passes. They share only their arithmetic with the simulator.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_SIMULATOR_SEQUENTIAL_H
#define GRIDLOOM_SIMULATOR_SEQUENTIAL_H

#include "gridloom/Data/Compare.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <map>

namespace mlir::grid {

/// Runs `function`, with the operations on each word in the source's order.
/// Updates the memrefs among `arguments`, and returns the results.
FailureOr<SmallVector<HostArray>>
runSequentially(func::FuncOp function, MutableArrayRef<HostArray> arguments);

/// The error that a sum is allowed.
enum class SumError : uint8_t {
  /// The largest that any order of its terms could give.
  WorstCase,
  /// The same, but at most half of its average term. A result within such
  /// bounds has lost no term.
  BelowOneTerm
};

/// What any permitted order of a function's sums and products can give.
struct ErrorBounds {
  /// For each array that such a sum or product reaches, by its position among
  /// the arguments and then the results.
  std::map<unsigned, Enclosure> arrays;
  /// The positions of the arrays that depend on a comparison, or on a cast to
  /// an integer, whose result some order could change. No bound holds for
  /// these.
  DenseSet<unsigned> divergent;
};

/// Runs `function` with the floats that depend on the order in f64, and bounds
/// the error of each. A sum or product counts if it has three or more values,
/// and is marked as reorderable or `reassociate` is set.
FailureOr<ErrorBounds> boundErrors(func::FuncOp function,
                                   SmallVector<HostArray> arguments,
                                   bool reassociate, SumError rule);

} // namespace mlir::grid

#endif // GRIDLOOM_SIMULATOR_SEQUENTIAL_H

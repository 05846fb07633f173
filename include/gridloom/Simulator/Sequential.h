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

/// Gives each word the operations of `function`, in their order. Updates the
/// memrefs among `arguments`, and returns the results.
FailureOr<SmallVector<HostArray>>
runSequentially(func::FuncOp function, MutableArrayRef<HostArray> arguments);

/// What a sum is allowed to be off by.
enum class SumError : uint8_t {
  /// What any order could give.
  WorstCase,
  /// The same, but at most half of its average term. A result within such
  /// bounds has lost no term.
  BelowOneTerm
};

/// What any permitted order of a function's sums and products can give.
struct ErrorBounds {
  /// For each array that such a sum or product reaches, by its place among the
  /// arguments and then the results.
  std::map<unsigned, Enclosure> arrays;
  /// The places of the arrays that depend on a comparison, or on a cast to an
  /// integer, which some order could turn the other way. No bound holds there.
  DenseSet<unsigned> divergent;
};

/// Runs `function` with those floats in f64, and bounds the error of each. The
/// sums and products are those of three or more values that are marked as
/// reorderable or, with `reassociate`, all of them.
FailureOr<ErrorBounds> boundErrors(func::FuncOp function,
                                   SmallVector<HostArray> arguments,
                                   bool reassociate, SumError rule);

} // namespace mlir::grid

#endif // GRIDLOOM_SIMULATOR_SEQUENTIAL_H

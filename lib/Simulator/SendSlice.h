//===- SendSlice.h - What decides the messages of a round -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SENDSLICE_H
#define GRIDLOOM_LIB_SIMULATOR_SENDSLICE_H

#include "ValueFacts.h"
#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// The inputs of the code that computes a round's sends. Two runs of the round
/// on the same box, with equal inputs, post the same messages.
struct SendSlice {
  /// Returns nothing if the round has no sends, or if they may depend on words
  /// in memory.
  static std::optional<SendSlice> of(RoundOp round, const ValueFacts &facts);

  /// Values that are the same on all processors. If sends depend on a counter
  /// only through `counter < 9`, the input is that condition, which recurs.
  SmallVector<Value> inputs;
  /// The ops of the round that compute the inputs, each after its operands.
  /// They cannot fail, so they may run before the round.
  SmallVector<Operation *> prologue;
  /// Whether the inputs decide all that the round does, faults included.
  bool isWholeRound = false;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SENDSLICE_H

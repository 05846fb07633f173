//===- Transfers.h - Transfer ops as sets -----------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_TRANSFERS_H
#define GRIDLOOM_LIB_LOWERING_TRANSFERS_H

#include "gridloom/Polyhedral/Loops.h"

namespace mlir::grid {

/// Words that move, as a set over a time, a source, a destination and the
/// word's subscripts. The time is a statement's, or the loops around an op.
struct Moves {
  IntSet points;
  unsigned numTimes = 0;
  unsigned numCoordinates = 0;

  Exprs getTime() const { return points.getDims(0, numTimes); }
  Exprs getSource() const { return points.getDims(numTimes, numCoordinates); }
  Exprs getDest() const {
    return points.getDims(numTimes + numCoordinates, numCoordinates);
  }
  Exprs getWord() const {
    unsigned first = numTimes + 2 * numCoordinates;
    return points.getDims(first, points.getNumDims() - first);
  }

  /// The moves at `time`, which is given in terms of the dimensions of `known`.
  Moves at(ArrayRef<AffineExpr> time, const IntSet &known) const;
};

/// What `transfer` moves, over the loops around it.
FailureOr<Moves> getMoves(TransferOpInterface transfer,
                          const LoopContext &context);

/// What a transfer is for, as in "broadcast of A".
StringAttr getPurpose(TransferOpInterface transfer);

/// The location of a transfer, named by its purpose. The hops of a route keep
/// that of the transfer that they stand for.
NameLoc getLabelledLoc(TransferOpInterface transfer);

/// The form that moves take in the IR.
struct TransferKind {
  enum Op : uint8_t {
    Halo,
    Broadcast,
    AllGather,
    Scatter,
    Gather,
    Transpose,
    Redistribute
  };

  bool operator==(const TransferKind &) const = default;

  Op op;
  /// From the source of a halo to its destination.
  SmallVector<int64_t, 2> offset;
  std::optional<Route> route;
};

/// Emits a transfer in loops with these variables, of which `known` holds.
void emitTransfer(OpBuilder &builder, Location location,
                  const TransferKind &kind, Value array, const Moves &moves,
                  ValueRange variables, const IntSet &known);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_TRANSFERS_H

//===- Patterns.cpp - Which collective some moves are ---------------------===//

#include "Patterns.h"

namespace mlir::grid {

/// A superset of who sends to whom, and when.
static Moves getPairs(const Moves &moves) {
  return {moves.points.shadow(moves.numTimes + 2 * moves.numCoordinates)
              .relax()
              .coalesce(),
          moves.numTimes, moves.numCoordinates};
}

static bool hasOneDest(const Moves &moves) {
  return moves.points
      .image(join(moves.getTime(), moves.getSource(), moves.getDest()))
      .isFunction(moves.numTimes + moves.numCoordinates);
}

static bool hasOneSource(const Moves &moves) {
  return moves.points
      .image(join(moves.getTime(), moves.getDest(), moves.getSource()))
      .isFunction(moves.numTimes + moves.numCoordinates);
}

static bool crossesDiagonal(const Moves &moves) {
  Exprs mirrored = moves.getSource();
  std::ranges::reverse(mirrored);
  return moves.numCoordinates == 2 &&
         !moves.points.hasUnequal(mirrored, moves.getDest());
}

TransferKind::Op refine(TransferKind::Op general, const Moves &moves) {
  if (general == TransferKind::Halo)
    return general;
  Moves pairs = getPairs(moves);
  if (general == TransferKind::Broadcast) {
    IntSet answers = pairs.points.preimage(
        pairs.points.getNumDims(),
        join(pairs.getTime(), pairs.getDest(), pairs.getSource()));
    return pairs.points.isSubsetOf(answers) ? TransferKind::AllGather : general;
  }
  if (crossesDiagonal(pairs))
    return TransferKind::Transpose;
  bool gathers = hasOneDest(pairs);
  if (gathers == hasOneSource(pairs))
    return general;
  return gathers ? TransferKind::Gather : TransferKind::Scatter;
}

LogicalResult checkPattern(TransferOpInterface transfer, const Moves &moves) {
  auto check = [&](bool (*holds)(const Moves &),
                   StringRef rule) -> LogicalResult {
    if (holds(getPairs(moves)) || holds(moves))
      return success();
    return transfer.emitOpError("expects ")
           << rule
           << ", but its constraints allow more; narrow them, or write "
              "'grid.redistribute'";
  };
  if (isa<ScatterOp>(*transfer))
    return check(hasOneSource, "one source for each destination");
  if (isa<GatherOp>(*transfer))
    return check(hasOneDest, "one destination for each source");
  if (isa<TransposeOp>(*transfer))
    return check(crossesDiagonal, "to_row == col and to_col == row");
  return success();
}

} // namespace mlir::grid

//===- Argmax.h - Loops that keep the best of their terms -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REWRITES_ARGMAX_H
#define GRIDLOOM_LIB_REWRITES_ARGMAX_H

#include "gridloom/Polyhedral/Model.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid {

/// A loop that compares a key with the best so far, and keeps some payloads of
/// the winner, such as its position.
struct Argmax {
  /// A word that the loop carries, and what a winner puts there.
  struct Kept {
    Access word;
    Value term;
  };

  /// Fails unless the loop does nothing else.
  static std::optional<Argmax> match(affine::AffineForOp loop);

  /// One iteration as a single statement, outside any function. It holds all
  /// the ops and values below.
  OwningOpRef<StmtOp> iteration;
  /// Its term is the key.
  Kept best;
  SmallVector<Kept, 1> payloads;
  /// Whether the key wins. The key is the operand `keySide`.
  Operation *comparison;
  unsigned keySide;
  /// The minimum or maximum that gives the next best, or null for a select.
  Operation *extremum;
  /// The best before any key, and a key that stands for none.
  TypedAttr worst;
  TypedAttr noKey;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REWRITES_ARGMAX_H

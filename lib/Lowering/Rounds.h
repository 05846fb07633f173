//===- Rounds.h - From placed loops and exchanges to rounds -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_ROUNDS_H
#define GRIDLOOM_LIB_LOWERING_ROUNDS_H

#include "Contraction.h"

namespace mlir::grid {

/// The copies of an array's words that one buffer holds. Of a list of parts,
/// the first whose condition holds has the word.
struct Part {
  /// Over the processor and the word's subscripts. The last part needs none.
  IntegerSet condition;
  const Contraction *contraction;
  Value buffer;

  /// The slot of a word, as simple as it gets on `points`. `word` is the
  /// processor and the subscripts.
  Exprs getSlot(ArrayRef<AffineExpr> word, const IntSet &points) const;
};

using PartsByArray = DenseMap<Value, SmallVector<Part, 1>>;

/// Replaces each `grid.parallel` of `nest` by a round over local buffers.
void lowerComputation(NestOp nest, const Activity &activity,
                      const PartsByArray &parts);

/// Replaces each exchange of `nest` by a round of sends.
void lowerExchanges(NestOp nest, const Activity &activity,
                    const PartsByArray &byArray);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_ROUNDS_H

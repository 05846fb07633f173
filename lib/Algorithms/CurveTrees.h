//===- CurveTrees.h - Trees over the positions of a curve -------*- C++ -*-===//
//
// If a processor holds several records, each is combined independently.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_ALGORITHMS_CURVETREES_H
#define GRIDLOOM_LIB_ALGORITHMS_CURVETREES_H

#include "Records.h"

namespace mlir::grid {

/// An associative operator on records. Its first operand is the earlier one.
using Combiner = function_ref<Nums(ArrayRef<Num>, ArrayRef<Num>)>;

/// The sum of each field.
Nums addRecords(ArrayRef<Num> left, ArrayRef<Num> right);

/// The segmented form of `combine`. Each record has an extra last field, which
/// is set if the record starts a segment.
Nums combineSegments(Combiner combine, ArrayRef<Num> left, ArrayRef<Num> right);

/// A tree on each aligned block of positions, whose root is the block's first
/// processor. Over Z-order, two bits a level give the quadrant tree.
struct Tree {
  /// Leaves each block's result at its root. The other processors' records may
  /// be overwritten.
  void reduce(PrimitiveCode &code, const Records &records,
              Combiner combine) const;
  void broadcast(PrimitiveCode &code, const Records &records) const;
  void allReduce(PrimitiveCode &code, const Records &records,
                 Combiner combine) const {
    reduce(code, records, combine);
    broadcast(code, records);
  }

  Span span;
  int64_t bitsPerLevel = 2;
  /// A block has 2^blockBits positions.
  Num blockBits = llvm::Log2_64_Ceil(span.count);
};

/// Each processor but the first gets the combination of those before it.
void scanExclusive(PrimitiveCode &code, Span span, const Records &records,
                   Combiner combine);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_ALGORITHMS_CURVETREES_H

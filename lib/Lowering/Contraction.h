//===- Contraction.h - Small buffers for large arrays -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_CONTRACTION_H
#define GRIDLOOM_LIB_LOWERING_CONTRACTION_H

#include "Events.h"

namespace mlir::grid {

/// The shape of a buffer, and where each word goes in it.
struct Contraction {
  SmallVector<int64_t> shape;
  /// Over the processor and the word's subscripts.
  Exprs slot;

  int64_t getNumWords() const;
  Footprint getFootprint(Value array) const;
};

/// The smallest box that holds all the words of each processor. `words` is over
/// `numCoordinates` for the processor, then the subscripts.
Contraction contractToBox(const IntSet &words, unsigned numCoordinates);

/// Shrinks `box` by letting words that are never needed together share a slot.
Contraction contractByLifetime(Contraction box, ArrayRef<Event> events,
                               unsigned numCoordinates, bool isThorough);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_CONTRACTION_H

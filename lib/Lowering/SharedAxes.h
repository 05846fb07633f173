//===- SharedAxes.h - Buffers where subscripts share an axis ----*- C++ -*-===//
//
// If word [n, c] lives in row `4 n + c floordiv 4`, a row holds four values of
// c. Which four follows from the row's remainder, and no linear bound on c
// alone says so. A box around the row's words would thus keep all of c. The
// blocks are read from the layout instead.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_LOWERING_SHAREDAXES_H
#define GRIDLOOM_LIB_LOWERING_SHAREDAXES_H

#include "Contraction.h"

namespace mlir::grid {

/// Whether some axis of the layout of `array` is more than blocks of one
/// subscript.
bool hasSharedAxis(Value array);

/// Shrinks `box`, which holds `words`, to the blocks of their array's layout.
/// The result need not have a slot for each subscript, so it cannot be
/// contracted by lifetime.
Contraction contractToBlocks(Contraction box, const IntSet &words, Value array);

/// Over the processor, where its block of `array` starts in each subscript that
/// shares an axis.
Exprs getSharedCorners(Value array);

/// Shrinks `box`, which holds the words of `events`, where those of a processor
/// lie close to one of `corners`. Unless it `isThorough`, it looks only at the
/// extents that might halve.
Contraction contractToCorners(Contraction box, ArrayRef<Event> events,
                              ArrayRef<AffineExpr> corners, bool isThorough);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_SHAREDAXES_H

//===- Patterns.h - Which collective some moves are -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_PATTERNS_H
#define GRIDLOOM_LIB_LOWERING_PATTERNS_H

#include "Transfers.h"

namespace mlir::grid {

/// The special case of a broadcast or a redistribution that `moves` are, if
/// any.
TransferKind::Op refine(TransferKind::Op general, const Moves &moves);

/// Refuses a scatter, gather or transposition whose moves are no such thing.
LogicalResult checkPattern(TransferOpInterface transfer, const Moves &moves);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_PATTERNS_H

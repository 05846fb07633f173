//===- LowerCombining.h - From reductions and scans to rounds ---*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_LOWERCOMBINING_H
#define GRIDLOOM_LIB_LOWERING_LOWERCOMBINING_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// The words that each processor needs for a reduction, all-reduce or scan,
/// besides its own words of the array.
int64_t getCombiningWords(Operation *op);

/// Replaces `op` by rounds. `home` holds each processor's payload, at index 0
/// of the dimensions that name the processor.
LogicalResult lowerCombining(Operation *op, Value home);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_LOWERCOMBINING_H

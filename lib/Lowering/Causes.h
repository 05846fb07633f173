//===- Causes.h - The line that causes each move ----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_CAUSES_H
#define GRIDLOOM_LIB_LOWERING_CAUSES_H

#include "Events.h"

namespace mlir::grid {

/// Gives the transfers of `nest` their causes, and splits one that has several.
/// A transfer that was written by hand is its own cause.
void findCauses(NestOp nest, Activity &activity);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_CAUSES_H

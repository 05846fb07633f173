//===- Recurrences.h - Statements that carry a running value ----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REWRITES_RECURRENCES_H
#define GRIDLOOM_LIB_REWRITES_RECURRENCES_H

#include "gridloom/Rewrites/Rewrites.h"

namespace mlir::grid {

/// The read by which `statement` combines the previous value of what it writes,
/// or null.
const Access *findRunningValue(const Statement &statement);

/// The reads of an accumulator besides the running one.
SmallVector<Reference> findReaders(const Model &model, const Access *running);

/// Clears the flags of `combiner` that promise no overflow and no special
/// values, since those held for the source's order.
void dropPromises(Operation *combiner);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REWRITES_RECURRENCES_H

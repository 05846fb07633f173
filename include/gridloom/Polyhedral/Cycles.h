//===- Cycles.h - The cyclic terms of an expression -------------*- C++ -*-===//

#ifndef GRIDLOOM_POLYHEDRAL_CYCLES_H
#define GRIDLOOM_POLYHEDRAL_CYCLES_H

#include "mlir/IR/AffineExpr.h"

namespace mlir::grid {

/// A term `(index floordiv block) mod count` of a layout or a place.
struct Cycle {
  AffineExpr term;
  AffineExpr index;
  int64_t block;
  int64_t count;

  int64_t getPeriod() const { return block * count; }
};

SmallVector<Cycle, 2> findCycles(ArrayRef<AffineExpr> axes);

} // namespace mlir::grid

#endif // GRIDLOOM_POLYHEDRAL_CYCLES_H

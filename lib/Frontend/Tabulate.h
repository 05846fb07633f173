//===- Tabulate.h - Integers that pass through floats -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_FRONTEND_TABULATE_H
#define GRIDLOOM_LIB_FRONTEND_TABULATE_H

#include "Formulas.h"

namespace mlir::grid::frontend {

/// The formula of a float-to-integer cast `op`, if its operand depends on only
/// one affine integer and the results lie on a line. The line is rounded down,
/// and may be clamped at either end.
Formula tabulate(Operation *op, const Formulas &formulas, const Domain &domain);

} // namespace mlir::grid::frontend

#endif // GRIDLOOM_LIB_FRONTEND_TABULATE_H

//===- Agreement.h - The analysis against the simulation --------*- C++ -*-===//

#ifndef GRIDLOOM_ANALYSIS_AGREEMENT_H
#define GRIDLOOM_ANALYSIS_AGREEMENT_H

#include "gridloom/Machine/Core.h"
#include "gridloom/Machine/Figures.h"

#include "mlir/IR/Location.h"

namespace mlir::grid {

/// Fails, with an error that gives each figure that differs, unless the two
/// witnesses agree exactly.
LogicalResult checkAgreement(Location location, const Figures &analysis,
                             const Figures &simulation);
LogicalResult checkAgreement(Location location, const core::Figures &analysis,
                             const core::Figures &simulation);

} // namespace mlir::grid

#endif // GRIDLOOM_ANALYSIS_AGREEMENT_H

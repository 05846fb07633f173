//===- Agreement.h - The analysis against the simulation --------*- C++ -*-===//

#ifndef GRIDLOOM_ANALYSIS_AGREEMENT_H
#define GRIDLOOM_ANALYSIS_AGREEMENT_H

#include "gridloom/Machine/Core.h"
#include "gridloom/Machine/Figures.h"

#include "mlir/IR/Location.h"

namespace mlir::grid {

/// Fails unless the analysis and the simulation agree exactly. The error lists
/// each figure that differs.
LogicalResult checkAgreement(Location location, const Figures &analysis,
                             const Figures &simulation);
LogicalResult checkAgreement(Location location, const core::Figures &analysis,
                             const core::Figures &simulation);

} // namespace mlir::grid

#endif // GRIDLOOM_ANALYSIS_AGREEMENT_H

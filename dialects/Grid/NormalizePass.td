#ifndef GRID_NORMALIZEPASS_TD
#define GRID_NORMALIZEPASS_TD

include "mlir/Pass/PassBase.td"

#endif // GRID_NORMALIZEPASS_TD

#ifndef GRID_COSTPASS_TD
#define GRID_COSTPASS_TD

include "mlir/Pass/PassBase.td"

#endif // GRID_COSTPASS_TD

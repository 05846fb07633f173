#ifndef GRID_MAPPINGPASSES_TD
#define GRID_MAPPINGPASSES_TD

include "mlir/Pass/PassBase.td"

#endif // GRID_MAPPINGPASSES_TD

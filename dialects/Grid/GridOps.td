//===- GridOps.td - All ops of the grid dialect ------------*- tablegen -*-===//

#ifndef GRID_OPS_TD
#define GRID_OPS_TD

include "MachineOps.td"
include "LoopOps.td"
include "CollectiveOps.td"
include "StoreOps.td"
include "CombiningOps.td"
include "PrimitiveOps.td"
include "MessageOps.td"
include "CoreOps.td"

#endif // GRID_OPS_TD

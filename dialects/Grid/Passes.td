//===- Passes.td - All passes of grid-opt ------------------*- tablegen -*-===//

#ifndef GRID_PASSES_TD
#define GRID_PASSES_TD

include "NormalizePass.td"
include "DependencesPass.td"
include "MappingPasses.td"
include "WidenHalosPass.td"
include "CostPass.td"
include "EmitCPass.td"

#endif // GRID_PASSES_TD

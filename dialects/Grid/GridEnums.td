//===- GridEnums.td - Choices about collectives ------------*- tablegen -*-===//

#ifndef GRID_ENUMS_TD
#define GRID_ENUMS_TD

include "mlir/IR/EnumAttr.td"

def Grid_Route : I32Enum<"Route", "the form that a collective takes", [
    I32EnumCase<"Direct", 0, "direct">,
    I32EnumCase<"Pipeline", 1, "pipeline">,
    I32EnumCase<"Tree", 2, "tree">]> {
  let cppNamespace = "::mlir::grid";
}

def Grid_Line : I32Enum<"Line", "the processors that combine their words", [
    I32EnumCase<"Row", 0, "row">,
    I32EnumCase<"Col", 1, "col">]> {
  let cppNamespace = "::mlir::grid";
}

def Grid_Objective : I32Enum<"Objective", "what the compiler minimises", [
    I32EnumCase<"EnergySteps", 0, "energy-steps">,
    I32EnumCase<"Energy", 1, "energy">,
    I32EnumCase<"Depth", 2, "depth">,
    I32EnumCase<"WireDepth", 3, "wire-depth">,
    I32EnumCase<"Steps", 4, "steps">]> {
  let cppNamespace = "::mlir::grid";
}

#endif // GRID_ENUMS_TD

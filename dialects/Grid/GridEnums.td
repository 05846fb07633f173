//===- GridEnums.td - Stages and choices -------------------*- tablegen -*-===//

#ifndef GRID_ENUMS_TD
#define GRID_ENUMS_TD

include "mlir/IR/EnumAttr.td"

def Grid_Stage : I32Enum<"Stage", "how far a function has been compiled", [
    I32EnumCase<"Source", 0, "source">,
    I32EnumCase<"Normal", 1, "normal">,
    I32EnumCase<"Mapped", 2, "mapped">,
    I32EnumCase<"Tiled", 3, "tiled">,
    I32EnumCase<"Placed", 4, "placed">,
    I32EnumCase<"Distributed", 5, "distributed">,
    I32EnumCase<"Messages", 6, "messages">,
    I32EnumCase<"Code", 7, "code">]> {
  let cppNamespace = "::mlir::grid";
}

// Each is spelled as the op of `arith` that does it.
def Grid_Reduction : I32Enum<"Reduction", "an operation that may be reordered", [
    I32EnumCase<"AddI", 0, "addi">,
    I32EnumCase<"MulI", 1, "muli">,
    I32EnumCase<"AndI", 2, "andi">,
    I32EnumCase<"OrI", 3, "ori">,
    I32EnumCase<"XOrI", 4, "xori">,
    I32EnumCase<"MinSI", 5, "minsi">,
    I32EnumCase<"MaxSI", 6, "maxsi">,
    I32EnumCase<"MinUI", 7, "minui">,
    I32EnumCase<"MaxUI", 8, "maxui">,
    I32EnumCase<"AddF", 9, "addf">,
    I32EnumCase<"MulF", 10, "mulf">,
    I32EnumCase<"MinimumF", 11, "minimumf">,
    I32EnumCase<"MaximumF", 12, "maximumf">,
    I32EnumCase<"MinNumF", 13, "minnumf">,
    I32EnumCase<"MaxNumF", 14, "maxnumf">]> {
  let cppNamespace = "::mlir::grid";
}

def Grid_Route : I32Enum<"Route", "the form that a collective takes", [
    I32EnumCase<"Direct", 0, "direct">,
    I32EnumCase<"Pipeline", 1, "pipeline">,
    I32EnumCase<"Tree", 2, "tree">,
    I32EnumCase<"Mixed", 3, "mixed">,
    I32EnumCase<"Homes", 4, "homes">]> {
  let cppNamespace = "::mlir::grid";
}

def Grid_Line : I32Enum<"Line", "the processors that combine their words", [
    I32EnumCase<"Row", 0, "row">,
    I32EnumCase<"Col", 1, "col">]> {
  let cppNamespace = "::mlir::grid";
}

def Grid_Algorithm : I32Enum<"Algorithm", "a published schedule", [
    I32EnumCase<"Quadrant", 0, "quadrant">,
    I32EnumCase<"BinaryTree", 1, "binary-tree">,
    I32EnumCase<"ZOrder", 2, "z-order">,
    I32EnumCase<"RowMajor", 3, "row-major">,
    I32EnumCase<"Cannon", 4, "cannon">,
    I32EnumCase<"S3mm", 5, "s3mm">,
    I32EnumCase<"Mergesort", 6, "mergesort">,
    I32EnumCase<"Bitonic", 7, "bitonic">,
    I32EnumCase<"BitonicZ", 8, "bitonic-z">,
    I32EnumCase<"Sampling", 9, "sampling">,
    I32EnumCase<"FourStep", 10, "four-step">,
    I32EnumCase<"Pram", 11, "pram">]> {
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

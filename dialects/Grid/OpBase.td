//===- OpBase.td - Pieces that several ops share -----------*- tablegen -*-===//

#ifndef GRID_OPBASE_TD
#define GRID_OPBASE_TD

include "GridAttrs.td"
include "GridInterfaces.td"
include "GridTypes.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

defvar Grid_OneBlock = [SingleBlock, NoTerminator];

defvar Grid_NamesItsResult =
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>;

def Grid_OptionalCurveAttr
    : DefaultValuedAttr<Grid_CurveAttr, "::mlir::grid::Curve::None">;

def Grid_SetsAttr : TypedArrayAttrBase<IntegerSetAttr, "a union of integer sets">;

defvar Grid_Array = AnyStaticShapeMemRef;

// An op whose region runs on each processor of a box.
class Grid_ProcessorsOp<string mnemonic>
    : Grid_Op<mnemonic, Grid_OneBlock # [
        AffineScope, AttrSizedOperandSegments, Grid_ProcessorsOpInterface,
        DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let arguments = (ins
    Grid_OptionalCurveAttr:$curve,
    Variadic<Index>:$lower, Variadic<Index>:$upper, Variadic<Index>:$step,
    DenseI64ArrayAttr:$static_lower, DenseI64ArrayAttr:$static_upper,
    DenseI64ArrayAttr:$static_step, OptionalAttr<StrAttr>:$label);
  let regions = (region SizedRegion<1>:$region);
  let builders = [OpBuilder<(ins "Curve":$curve, "const ProcessorBox &":$box)>];
  let skipDefaultBuilders = 1;
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    ProcessorBox getBox();
  }];
}

#endif // GRID_OPBASE_TD

//===- GridAttrs.td - Layouts and mappings -----------------*- tablegen -*-===//

#ifndef GRID_ATTRS_TD
#define GRID_ATTRS_TD

include "Curve.td"
include "GridDialect.td"
include "GridEnums.td"
include "MachineAttrs.td"

def Grid_CurveAttr : EnumAttr<Grid_Dialect, Grid_Curve, "curve"> {
  let assemblyFormat = "`<` $value `>`";
}

def Grid_RouteAttr : EnumAttr<Grid_Dialect, Grid_Route, "route"> {
  let assemblyFormat = "`<` $value `>`";
}

def Grid_LineAttr : EnumAttr<Grid_Dialect, Grid_Line, "line"> {
  let assemblyFormat = "`<` $value `>`";
}

def Grid_AlgorithmAttr : EnumAttr<Grid_Dialect, Grid_Algorithm, "algorithm"> {
  let assemblyFormat = "`<` $value `>`";
}

def Grid_StageAttr : EnumAttr<Grid_Dialect, Grid_Stage, "stage"> {
  let assemblyFormat = "`<` $value `>`";
}

def Grid_ReductionAttr : EnumAttr<Grid_Dialect, Grid_Reduction, "reduction"> {
  let assemblyFormat = "`<` $value `>`";
}

def Grid_AxisAttr : Grid_Attr<"Axis", "axis"> {
  let summary = "The coordinate of a processor that a tile loop visits";
  let description = [{
    One of `row`, `col`, `snake`, `zorder` and `rowmajor`.

    ```mlir
    #grid.axis<row>
    ```
  }];
  let parameters = (ins "Curve":$curve, "unsigned":$coordinate);
  let hasCustomAssemblyFormat = 1;
}

def Grid_LayoutAttr : Grid_Attr<"Layout", "layout"> {
  let summary = "The home of each word of an array";
  let description = [{
    An affine map from subscripts to a processor. These are blocks of 12x12, a
    vector on the diagonal, and strips of two rows along the snake:

    ```mlir
    #grid.layout<(i, j) -> (i floordiv 12, j floordiv 12)>
    #grid.layout<(i) -> (i floordiv 12, i floordiv 12)>
    #grid.layout<(i, j) -> snake(i floordiv 2)>
    ```
  }];
  let parameters = (ins "Curve":$curve, "AffineMap":$map);
  let hasCustomAssemblyFormat = 1;
}

def Grid_ResidenceAttr : Grid_Attr<"Residence", "residence"> {
  let summary = "The store in which an array lives";
  let description = [{
    Between nests an array lives either on the processors, where a `#grid.layout`
    gives each word's home, or whole in a store. It takes room there from its
    first use to its last.

    Arguments and constants start and end in the outermost store. One that resides
    further in is brought there before its first use, and taken back after its last if
    it has changed. Such a store must have one copy, and hold both inputs and outputs.

    ```mlir
    #grid.residence<"dram">
    ```
  }];
  let parameters = (ins "StringAttr":$store);
  let assemblyFormat = "`<` $store `>`";
}

def Grid_MappingAttr : Grid_Attr<"Mapping", "mapping"> {
  let summary = "Where and when each instance of a statement runs";
  let description = [{
    All three parts are affine in the statement's coordinates, which are the
    source's loops from the outermost inward.

    - `place` is the processor.
    - `time` orders the steps of the nest lexicographically, with missing
      entries taken as 0. It may name the processor: `row` and `col`, or `pos`
      on a curve.
    - `order`, if present, is the order of the loops within one step on one
      processor. The default is the source's. The statement must then be alone
      in its step.

    No dependence may go back in time, and a value that crosses processors must
    go strictly forward. This matmul sends `i` to rows and `j` to columns, and
    takes four values of `k` in a step:

    ```mlir
    #grid.mapping<(i, j, k) -> place (i floordiv 12, j floordiv 12) time (k floordiv 4) order (i, k, j)>
    ```

    On a machine with stores, a `|` starts the entries of the time for each level
    of stores, from the outermost inward. The entries before the first `|` are the
    *sequence*: numbers that order the statements, and loops or wavefronts that
    run one after another. At each time of the sequence one statement takes its
    operands from their residence and puts its result back. So the sequence must
    carry every dependence but the updates of one word.

    The other entries step through the tiles that their level hands to the next.
    Like the terms of `place`, each is a digit of one loop, counted from the loop's
    first value. Here DRAM hands over 48 rows at a time, and the buffer 8 values of `k`:

    ```mlir
    #grid.mapping<(i, j, k) -> place ((i floordiv 4) mod 12, j floordiv 8) time (| i floordiv 48 | k floordiv 8)>
    ```

    If a loop starts at the greatest of several bounds, the digits name one of them,
    and the tiles start at the greatest. If the innermost store has its ports only in the south or the east, `place`
    counts from there.
  }];
  // `levels` has the position in `time` at which each level starts.
  let parameters = (ins "Curve":$curve, "AffineMap":$place, "AffineMap":$time,
                        ArrayRefParameter<"unsigned">:$order,
                        ArrayRefParameter<"unsigned">:$levels);
  let builders = [AttrBuilder<(ins "Curve":$curve, "AffineMap":$place, "AffineMap":$time,
                                   "ArrayRef<unsigned>":$order), [{
    return $_get($_ctxt, curve, place, time, order, ArrayRef<unsigned>());
  }]>];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    bool hasLevels() const { return !getLevels().empty(); }
    /// The entries of the time before its first level.
    ArrayRef<AffineExpr> getSequence() const;
    ArrayRef<AffineExpr> getEntries(unsigned level) const;
  }];
}

def Grid_TilingAttr : Grid_Attr<"Tiling", "tiling"> {
  let summary = "Factors of loops, by level of memory";
  let description = [{
    The shorthand of `--mapping`. Its loops are `d0`, `d1`, ..., or within an op
    go by their names.

    ```mlir
    #grid.tiling<"d0:2 | d2:12 | d0:12@row d1:12@col | d0:4 d1:8 d2:8">
    ```
  }];
  let parameters = (ins "Tiling":$value);
  let hasCustomAssemblyFormat = 1;
}

def Grid_DataflowAttr : Grid_Attr<"Dataflow", "dataflow"> {
  let summary = "A kind of tiling, to which the search keeps";
  let description = [{
    ```mlir
    #grid.dataflow<"row-stationary">
    ```
  }];
  let parameters = (ins "Dataflow":$value);
  let hasCustomAssemblyFormat = 1;
}

#endif // GRID_ATTRS_TD

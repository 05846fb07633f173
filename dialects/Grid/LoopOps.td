//===- LoopOps.td - Nests, statements and placed loops -----*- tablegen -*-===//

#ifndef GRID_LOOPOPS_TD
#define GRID_LOOPOPS_TD

include "OpBase.td"

def Grid_NestOp : Grid_Op<"nest", Grid_OneBlock # [HasParent<"func::FuncOp">,
                                                   NoRegionArguments]> {
  let summary = "Loops that are mapped together";
  let description = [{
    Every word is at its home when a nest starts and when it ends; copies on
    other processors last only as long as the nest. An array that is allocated
    inside the nest has no home to return to. `note` says how the nest is
    mapped, and why.

    A processor normally receives a value once and keeps it until its last use,
    and last values go home when the nest ends. `refetch N` saves memory: a value
    is kept only while the first N entries of the time stay the same, and a last
    value goes home right after the step that makes it. `via` gives the route of each
    transfer in the nest that names none itself.

    Values normally go from where they are made to where they are used. With
    `via homes`, each step instead fetches what it reads from the words' homes,
    and sends back what it writes, by direct messages. That moves more words, but
    is quick to compile however intricate the flow of values is. It does not apply
    to arrays that are allocated inside the nest, or that reside in stores.

    Stages: Normal to Distributed.

    ```mlir
    grid.nest {
      affine.for %i = 0 to 96 {
        grid.stmt "S0" (%_i = %i) { ... }
      }
    }
    ```
  }];
  let arguments = (ins OptionalAttr<StrAttr>:$note,
                       OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>>:$refetch,
                       OptionalAttr<Grid_RouteAttr>:$route);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    ($note^)? (`refetch` $refetch^)? (`via` custom<Keyword>($route)^)? $region attr-dict
  }];
  let builders = [OpBuilder<(ins)>];
  let skipDefaultBuilders = 1;
}

def Grid_StmtOp : Grid_Op<"stmt", Grid_OneBlock # [
    AffineScope,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let summary = "The unit that a mapping places and schedules";
  let description = [{
    The operands are the coordinates of the instance that runs, which are the
    source's loops from the outermost inward. The body sees them as its
    arguments. Of the other values that the nest defines, it may use only
    constants and arrays. The argument for a loop `%i` is spelled `%_i`, since
    no value may hide another.

    Until it is tiled, a statement's instances and their order are those of the
    loops around it. From then on it carries them itself: `where` gives the
    instances, and `path` its place among its siblings at each depth of the
    source. Later passes derive communication from these and the mapping. In
    `where`, that coordinate is `i`, or by its depth `d0`, `d1`, ...

    On a machine with stores, `tiling "..."` may stand in place of `mapping`. It gives
    factors or the name of a dataflow, as `--mapping` takes them, and
    `--grid-choose-mapping` turns it into a mapping. With `reassociate` after either,
    the mapping may reorder a floating-point sum or product.

    Stages: Normal to Placed.

    ```mlir
    grid.stmt "S0" (%_i = %i) where (1 <= i <= 95) path [0, 0]
        mapping <(i) -> place snake(i floordiv 12) time (pos)> {
      %0 = affine.load %x[%_i - 1] : memref<96xi32>
      affine.store %0, %x[%_i] : memref<96xi32>
    }
    ```
  }];
  let arguments = (ins StrAttr:$label, Variadic<Index>:$coordinates,
                       OptionalAttr<Grid_SetsAttr>:$domain,
                       OptionalAttr<DenseI64ArrayAttr>:$path,
                       OptionalAttr<Grid_MappingAttr>:$mapping,
                       // Bytecode of format version 1 has a string here.
                       OptionalAttr<AnyAttrOf<[Grid_TilingAttr, Grid_DataflowAttr, StrAttr]>>:$tiling,
                       UnitAttr:$reassociate);
  let regions = (region SizedRegion<1>:$region);
  let builders = [OpBuilder<(ins "StringRef":$label, "ValueRange":$coordinates)>];
  let skipDefaultBuilders = 1;
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

def Grid_StepOp : Grid_Op<"step", Grid_OneBlock # [NoRegionArguments]> {
  let summary = "The instances of a nest that have one time";
  let description = [{
    The region holds a loop over tiles for each axis of the grid, or the
    `grid.parallel` that they become. A tile sees what other tiles wrote in
    earlier steps only.

    Stages: Tiled and Placed.

    ```mlir
    grid.step [%t] {
      affine.for %row = 0 to 8 {
        affine.for %col = 0 to 8 {
          ...
        } {grid.axis = #grid.axis<col>}
      } {grid.axis = #grid.axis<row>}
    }
    ```
  }];
  let arguments = (ins Variadic<Index>:$time, DenseI64ArrayAttr:$static_time);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "custom<DynamicIndexList>($time, $static_time) $region attr-dict";
  let builders = [OpBuilder<(ins "ArrayRef<OpFoldResult>":$time)>];
  let skipDefaultBuilders = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    SmallVector<OpFoldResult> getMixedTime();
  }];
}

def Grid_ParallelOp : Grid_ProcessorsOp<"parallel"> {
  let summary = "A loop whose iterations are processors";
  let description = [{
    The region runs once on each processor of the box, which is written as for
    `grid.round`. It names whole arrays by their source subscripts. In
    Distributed IR a processor may read only words that are at home on it, that
    it wrote, or that a `grid.exchange` brought. Behind stores it reads only its
    tiles, through `grid.local`.

    Stages: Placed and Distributed.

    ```mlir
    grid.parallel (%row, %col) = (0, 0) to (8, 8) {
      ...
    }
    ```
  }];
}

#endif // GRID_LOOPOPS_TD

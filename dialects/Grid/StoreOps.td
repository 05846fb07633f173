//===- StoreOps.td - Tiles to and from stores --------------*- tablegen -*-===//

#ifndef GRID_STOREOPS_TD
#define GRID_STOREOPS_TD

include "OpBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"

class Grid_TileTransferOp<string mnemonic, dag extra>
    : Grid_Op<mnemonic, [AttrSizedOperandSegments]> {
  let arguments = !con((ins
    Grid_Array:$array, Grid_BufferType:$tile, Optional<Grid_BufferType>:$outer,
    Variadic<Index>:$first, Variadic<Index>:$count, Variadic<Index>:$origin,
    StrArrayAttr:$loops, AffineMapArrayAttr:$words,
    DenseI64ArrayAttr:$static_first, DenseI64ArrayAttr:$static_count,
    DenseI64ArrayAttr:$static_origin, OptionalAttr<Grid_TilingAttr>:$tiling,
    UnitAttr:$clipped, UnitAttr:$from_south, UnitAttr:$from_east,
    UnitAttr:$overlapped), extra);
  let builders = [OpBuilder<(ins "const TileTransfer &":$transfer)>];
  let skipDefaultBuilders = 1;
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    TileTransfer getTransfer();
  }];
}

def Grid_FetchOp : Grid_TileTransferOp<"fetch",
    (ins Optional<I1>:$follows, Optional<I1>:$untouched, OptionalAttr<TypedAttrInterface>:$identity,
         OptionalAttr<TypedAttrInterface>:$initial)> {
  let summary = "Brings a tile of an array one level inward";
  let description = [{
    The tile is the box of words that the subscripts reach, as each loop runs
    through `size` values from its first. A loop without a size stands still.
    Several lists of subscripts must differ only by numbers, and none stands for
    the whole array. The box lands at the front of the buffer, without the gaps
    that a stride leaves.

    | Clause | Meaning |
    |---|---|
    | `from %outer[...]` | The words come from a tile further out, whose box starts at these coordinates. Without it they come from the array's residence |
    | `by "TIME \| SPACE \| LOCAL"` | Each processor, or each copy of a store, gets the box of its share of the loops, as the spatial and local factors deal them out. A factor in time is the loop around the op |
    | `follows %flag` | While the flag is set, the buffer still holds the tile of that loop's last iteration |
    | `clipped` | The box may reach past the array, and is cut there |
    | `from_south`, `from_east` | The spatial factors count from that edge |
    | `identity(VALUE)` | Of the processors that share a box, only the first gets it, and the others start from the value |
    | `initial(VALUE) while %flag` | While the flag is set, or without one always, nothing is read. A processor's tile starts from the value, and a store's unwritten |
    | `overlapped` | The words pass through a staging buffer, so that they move while the loop around the op works on another tile |

    The op says which words each memory needs. `--grid-lower-collectives` finds
    what they have in common, and reads each from the store as seldom as it can:
    a shared box is multicast, and a halo stays or comes from a neighbour.

    ```
    store    processors        with by "i:2@row j:2@col", for %A[i]
    a b      a | a
             --+--
             b | b
    ```

    Stage: Distributed, outside `grid.parallel`.

    ```mlir
    grid.fetch (i = %first size %rows, k = 0 size 7) -> %A[i, k] to %A_buffer
        : memref<11x7xi32>, !grid.buffer<6x7xi32 in "buffer">
    grid.fetch (p = 0 size 8, r = 0 size 3) -> %x[p + r] from %x_buffer[0] to %x_tile by "p:4@row | p:2 r:3"
        : memref<10xf32>, !grid.buffer<4xf32>, !grid.buffer<10xf32 in "buffer">
    ```
  }];
}

def Grid_WriteBackOp : Grid_TileTransferOp<"write_back",
    (ins OptionalAttr<Grid_ReductionAttr>:$reduction)> {
  let summary = "Takes a tile of an array one level outward";
  let description = [{
    The reverse of `grid.fetch`, with the same clauses. Where processors share a
    box, `reduce` must name the op of `arith` that combines their words. They
    are combined from each processor to the next, and written once.

    Stage: Distributed, outside `grid.parallel`.

    ```mlir
    grid.write_back (i = 0 size 6, k = 0 size 4) -> %y[i] from %y_tile by "i:2@row k:2@col | i:3 k:2" reduce addi
        : memref<6xi32>, !grid.buffer<3xi32>
    ```
  }];
}

def Grid_MoveOp : Grid_Op<"move", [AttrSizedOperandSegments,
                                   AllElementTypesMatch<["source", "dest"]>,
                                   AllRanksMatch<["source", "dest"]>]> {
  let summary = "Copies a box of words from one array's store to another's";
  let description = [{
    No processor sees the words. Within one store the copy is free, and the two
    boxes may overlap. `--grid-distribute` makes this op of a statement that has
    `grid.direct`.

    Stage: Distributed, outside `grid.parallel`.

    ```mlir
    grid.move %x[%first, 0] size [%rows, 56] to %x_buffer[0, 0] : memref<56x56xf32> to memref<8x56xf32>
    ```
  }];
  let arguments = (ins
    Arg<Grid_Array, "", [MemRead]>:$source, Arg<Grid_Array, "", [MemWrite]>:$dest,
    Variadic<Index>:$source_offsets, Variadic<Index>:$sizes, Variadic<Index>:$dest_offsets,
    DenseI64ArrayAttr:$static_source_offsets, DenseI64ArrayAttr:$static_sizes,
    DenseI64ArrayAttr:$static_dest_offsets);
  let builders = [OpBuilder<(ins
    "Value":$source, "ArrayRef<OpFoldResult>":$sourceOffsets, "ArrayRef<OpFoldResult>":$sizes,
    "Value":$dest, "ArrayRef<OpFoldResult>":$destOffsets)>];
  let assemblyFormat = [{
    $source `` custom<DynamicIndexList>($source_offsets, $static_source_offsets)
    `size` custom<DynamicIndexList>($sizes, $static_sizes)
    `to` $dest `` custom<DynamicIndexList>($dest_offsets, $static_dest_offsets)
    attr-dict `:` type($source) `to` type($dest)
  }];
  let hasVerifier = 1;
}

class Grid_LookupOp<string mnemonic, MemoryEffect onTable, MemoryEffect onRows>
    : Grid_Op<mnemonic, [HasParent<"func::FuncOp">,
                         AllElementTypesMatch<["table", "rows"]>]> {
  let arguments = (ins Arg<Grid_Array, "", [onTable]>:$table,
                       Arg<StaticShapeMemRefOf<[Index]>, "", [MemRead]>:$at,
                       Arg<Grid_Array, "", [onRows]>:$rows);
  let hasVerifier = 1;
}

def Grid_ReadRowsOp : Grid_LookupOp<"read_rows", MemRead, MemWrite> {
  let summary = "Fetches the rows of a table that an array names";
  let description = [{
    `at` and `rows` have the same shape but for their last dimension. Along that,
    `at` holds the subscripts of a word of `table`, and `rows` gets that word and
    those that follow it in the table's last dimension. Only the named words leave
    the table's store.

    Stages: Normal to Distributed, on a machine with stores.

    ```mlir
    grid.read_rows %table[%at] to %rows : memref<50000x768xf32>, memref<128x2xindex>, memref<128x768xf32>
    ```
  }];
  let assemblyFormat = [{
    $table `[` $at `]` `to` $rows attr-dict `:` type($table) `,` type($at) `,` type($rows)
  }];
}

def Grid_WriteRowsOp : Grid_LookupOp<"write_rows", MemWrite, MemRead> {
  let summary = "Writes rows into a table where an array says";
  let description = [{
    The reverse of `grid.read_rows`. The rows are written in row-major order, so
    where two meet, the later one stays.

    Stages: Normal to Distributed, on a machine with stores.

    ```mlir
    grid.write_rows %rows to %cache[%at] : memref<12x64xf32>, memref<12x1024x64xf32>, memref<12x3xindex>
    ```
  }];
  let assemblyFormat = [{
    $rows `to` $table `[` $at `]` attr-dict `:` type($rows) `,` type($table) `,` type($at)
  }];
}

#endif // GRID_STOREOPS_TD

//===- MessageOps.td - Buffers, rounds and sends -----------*- tablegen -*-===//

#ifndef GRID_MESSAGEOPS_TD
#define GRID_MESSAGEOPS_TD

include "OpBase.td"

def Grid_HomeOp : Grid_Op<"home", [HasParent<"func::FuncOp">,
                                   Grid_NamesItsResult]> {
  let summary = "The buffer in which an argument or a constant lives";
  let description = [{
    `at` gives each word's home, and `slot` its place in the buffer there. The
    slot may name the home: `row` and `col`, or `pos` on a curve. Every word is
    in its slot when the program starts, and is read from there when it ends.
    Slots that no word takes start unwritten. The buffer is held throughout.

    Each array argument has exactly one home op. On a machine with stores, every
    array lives whole in the outermost store, and has neither `at` nor `slot`.

    Stage: Messages.

    ```mlir
    %A_home = grid.home %A[i, j] at (i floordiv 12, j floordiv 12) slot [i - row * 12, j - col * 12]
        : memref<96x96xf64> in !grid.buffer<12x12xf64>
    %B_home = grid.home %B : memref<128x64xi32> in !grid.buffer<128x64xi32 in "dram">
    ```
  }];
  let arguments = (ins Grid_Array:$array, OptionalAttr<Grid_LayoutAttr>:$layout,
                       OptionalAttr<AffineMapAttr>:$slot);
  let results = (outs Grid_BufferType:$buffer);
  let builders = [OpBuilder<(ins "Value":$array, "StringAttr":$store)>];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Grid_AllocOp : Grid_Op<"alloc", [Grid_NamesItsResult]> {
  let summary = "Allocates a buffer on every processor, or in a store";
  let description = [{
    The words start unwritten, and count against each processor's memory, or the
    store's capacity, until `grid.free` or the end of the program. The label
    names the buffer in dumps and errors.

    It stands outside all rounds. In a loop or a condition, it must be freed
    there too.

    In a store with several copies, each has the buffer. With `grid.memory` it lies in one of a processor's
    further memories. With `grid.staging` it is one half of a double buffer: no processor may load or store
    it, and a copy between it and a plain buffer joins the two clocks of a machine with `overlap`.

    Stages: Messages, and Distributed for the tiles of a nest behind stores.

    ```mlir
    %panel = grid.alloc "panel" : !grid.buffer<12x4xf64>
    %next = grid.alloc "next" {grid.staging} : !grid.buffer<12x4xf64>
    %tile = grid.alloc "A in buffer" : !grid.buffer<64x64xf64 in "buffer">
    ```
  }];
  let arguments = (ins OptionalAttr<StrAttr>:$label);
  let results = (outs Grid_BufferType:$buffer);
  let assemblyFormat = "($label^)? attr-dict `:` qualified(type($buffer))";
  let hasVerifier = 1;
}

def Grid_FreeOp : Grid_Op<"free"> {
  let summary = "Releases a buffer";
  let description = [{
    The buffer must come from a `grid.alloc` in the same block, and may not be used afterwards.

    Stages: Distributed and Messages.

    ```mlir
    grid.free %panel : !grid.buffer<12x4xf64>
    ```
  }];
  let arguments = (ins Grid_BufferType:$buffer);
  let assemblyFormat = "$buffer attr-dict `:` qualified(type($buffer))";
  let hasVerifier = 1;
}

def Grid_LayerOp : Grid_Op<"layer", [HasParent<"func::FuncOp">]> {
  let summary = "Starts a row of the report by layer";
  let description = [{
    The rounds from here to the next such op are booked under `label`. The first
    layer also has any rounds before it. The op costs nothing and is no barrier.

    Stage: Messages.

    ```mlir
    grid.layer "conv1"
    ```
  }];
  let arguments = (ins StrAttr:$label);
  let assemblyFormat = "$label attr-dict";
}

def Grid_RoundOp : Grid_ProcessorsOp<"round"> {
  let summary = "One round: processors compute and post messages";
  let description = [{
    The region is the code of one processor, and runs on each processor of the
    grid that lies in the box: from the first point up to but excluding the
    second, in positive steps. Without a box it runs on all. It may hold
    `affine`, `scf`, `arith` and `math` ops on scalars, loads and stores on the
    results of `grid.local`, and `grid.send`. No value leaves a round, so of the
    loops and conditions around rounds only `grid.repeat` depends on data.

    The label tells a reader what the round does, and has no effect.

    Stage: Messages.

    ```mlir
    grid.round (%row, %col) label "halo of A" { ... }
    grid.round (%row, %col) = (0, %hop) to (8, %end) step (%stride, 1) { ... }
    grid.round snake(%pos) = (0) to (63) { ... }
    ```
  }];
}

def Grid_RepeatOp : Grid_Op<"repeat", Grid_OneBlock # [NoRegionArguments]> {
  let summary = "Repeats rounds while a flag is set on every processor";
  let description = [{
    The region runs once, and then again for as long as the one `i1` word of
    `flag` is set. It is an error if the processors' flags differ, so a program
    must pay to spread its decision.

    Stage: Messages, outside rounds.

    ```mlir
    grid.repeat {
      grid.round (%row, %col) { ... }
    } while %again : !grid.buffer<1xi1>
    ```
  }];
  let arguments = (ins Grid_BufferType:$flag);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "$region `while` $flag attr-dict `:` qualified(type($flag))";
  let hasVerifier = 1;
}

def Grid_LocalOp : Grid_Op<"local", [
    Pure, Grid_NamesItsResult,
    TypesMatchWith<"the result is one processor's part of the buffer", "buffer",
                   "result", "::llvm::cast<BufferType>($_self).getLocalType()">]> {
  let summary = "The running processor's own part of a buffer";
  let description = [{
    Only loads and stores may use the result. The buffer may not be in a store.

    Stages: Messages, inside a round, and Distributed, inside a `grid.parallel`.

    ```mlir
    %my_A = grid.local %A_home : !grid.buffer<12x12xf64>
    ```
  }];
  let arguments = (ins Grid_BufferType:$buffer);
  let results = (outs Grid_Array:$result);
  let assemblyFormat = "$buffer attr-dict `:` qualified(type($buffer))";
  let hasVerifier = 1;
}

def Grid_SendOp : Grid_Op<"send", [AttrSizedOperandSegments]> {
  let summary = "Posts a box of words to a processor or a store";
  let description = [{
    The box has the given offsets and sizes in the sender's part of `source`,
    and lands at the given offsets in the target's part of `dest`, which has the
    same rank. Without subscripts the whole buffer is sent. A box with a size of
    zero or less is no message.

    The message carries the words as they are now, and they can be read from the
    next round on, even if the target is the sender. It is an error if another
    send, or the target, writes one of the same words in this round.

    Either buffer may be in a store:

    | From | To | The message |
    |---|---|---|
    | a store | a processor | Leaves the port nearest the target. It costs the same whichever processor posts it |
    | a processor | a store | Has no `at`, and goes to the port nearest the sender |
    | a store | another | Has no `at`, and a distance of 0 |
    | a store | the same | Has no `at`, and is a free copy |

    Of a store with several copies, it reaches the one that serves the processor at its other end, or else the one that posts it.

    Stage: Messages, inside a round.

    ```mlir
    grid.send %a[0, %first] size [12, 4] to %panel[0, 0] at (%row, %east)
        : !grid.buffer<12x12xf64> to !grid.buffer<12x4xf64>
    grid.send %sum to %sum at snake(%next) : !grid.buffer<i32> to !grid.buffer<i32>
    grid.send %sum to %total : !grid.buffer<i32> to !grid.buffer<i32 in "dram">
    ```
  }];
  let arguments = (ins
    Grid_BufferType:$source, Grid_BufferType:$dest,
    Variadic<Index>:$source_offsets, Variadic<Index>:$sizes,
    Variadic<Index>:$dest_offsets, Variadic<Index>:$target,
    DenseI64ArrayAttr:$static_source_offsets, DenseI64ArrayAttr:$static_sizes,
    DenseI64ArrayAttr:$static_dest_offsets, DenseI64ArrayAttr:$static_target,
    Grid_OptionalCurveAttr:$curve);
  let builders = [OpBuilder<(ins
    "Value":$source, "ArrayRef<OpFoldResult>":$sourceOffsets,
    "ArrayRef<OpFoldResult>":$sizes, "Value":$dest,
    "ArrayRef<OpFoldResult>":$destOffsets, CArg<"Curve", "Curve::None">:$curve,
    CArg<"ArrayRef<OpFoldResult>", "{}">:$target)>];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    SmallVector<OpFoldResult> getMixedSourceOffsets();
    SmallVector<OpFoldResult> getMixedSizes();
    SmallVector<OpFoldResult> getMixedDestOffsets();
    SmallVector<OpFoldResult> getMixedTarget();
  }];
}

#endif // GRID_MESSAGEOPS_TD

//===- CollectiveOps.td - Halos and collectives ------------*- tablegen -*-===//

#ifndef GRID_COLLECTIVEOPS_TD
#define GRID_COLLECTIVEOPS_TD

include "OpBase.td"

def Grid_ExchangeOp : Grid_Op<"exchange", Grid_OneBlock # [NoRegionArguments]> {
  let summary = "Transfers that happen together";
  let description = [{
    The region holds `grid.halo`, `grid.broadcast` and `grid.redistribute` ops,
    which become one round. A transfer leaves a copy at its destination and
    changes no value: its source must hold the word's latest value. No two
    transfers of an exchange may bring one word to one processor. Points of a
    transfer's set that lie outside the grid or the array are ignored. The
    curve, if any, is the one along which the transfers count processors.

    Stage: Distributed.

    ```mlir
    grid.exchange snake {
      grid.halo %x[i] from (pos) by (1) where (i == pos * 12 + 11, 0 <= pos <= 6) : memref<96xf64>
    }
    ```
  }];
  let arguments = (ins Grid_OptionalCurveAttr:$curve);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "`` custom<Curve>($curve) $region attr-dict";
  let builders = [OpBuilder<(ins "Curve":$curve)>];
  let skipDefaultBuilders = 1;
  let hasVerifier = 1;
}

class Grid_TransferOp<string mnemonic, dag extra = (ins)>
    : Grid_Op<mnemonic, [HasParent<"ExchangeOp">, Grid_TransferOpInterface]> {
  let arguments = !con((ins Grid_Array:$array, Variadic<Index>:$times,
                            Grid_SetsAttr:$words), extra);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Grid_HaloOp : Grid_TransferOp<"halo", (ins DenseI64ArrayAttr:$offset)> {
  let summary = "Sends words to the processor at a constant offset";
  let description = [{
    The form of a uniform dependence, and of one hop of a pipeline. Here each
    processor sends its last row south:

    ```
    a a | b b        a a | b b
    a a | b b        a a | b b
    ----+----   ->   ----+----
                     a a | b b
    c c | d d        c c | d d
    ```

    Stage: Distributed.

    ```mlir
    grid.halo %u[i, j] from (row, col) by (1, 0)
        where (row == 0, i == 1, col * 2 <= j <= col * 2 + 1) : memref<4x4xf64>
    ```
  }];
}

def Grid_BroadcastOp : Grid_TransferOp<"broadcast"> {
  let summary = "Sends each word to many processors";
  let description = [{
    `--grid-uniformize` turns a broadcast into a pipeline of halos; otherwise
    each destination gets its own message. `at` names the values, usually those
    of the time loops, that the constraints use. Here column `t` of the grid
    sends its block along the rows:

    ```
    . | a | .        a | a | a
    --+---+--   ->   --+---+--
    . | b | .        b | b | b
    ```

    Stage: Distributed.

    ```mlir
    grid.broadcast %A[i, j] from (row, col) to (to_row, to_col) at (t0 = %t)
        where (col == t0, to_row == row, 0 <= to_col <= 2, i == row, j == col) : memref<2x3xf64>
    ```
  }];
}

def Grid_RedistributeOp : Grid_TransferOp<"redistribute"> {
  let summary = "Sends words straight to their users, by any affine rule";
  let description = [{
    A transposition, a gather, or the way home of words that were computed
    elsewhere. Each word has one destination or a few that lie side by side, so
    it becomes direct messages.

    Stage: Distributed.

    ```mlir
    grid.redistribute %A[i, j] from (row, col) to (to_row, to_col)
        where (to_row == col, to_col == row, i == row, j == col) : memref<8x8xf64>
    ```
  }];
}

class Grid_TreeOp<string mnemonic>
    : Grid_Op<mnemonic, [HasParent<"func::FuncOp">, IsolatedFromAbove,
                         SingleBlock]> {
  let arguments = (ins Grid_Array:$array);
  let regions = (region SizedRegion<1>:$combiner);
  let assemblyFormat = "$array `:` type($array) $combiner attr-dict";
  let hasRegionVerifier = 1;
}

def Grid_ReduceOp : Grid_TreeOp<"reduce"> {
  let summary = "Combines one word from each processor, up a quadrant tree";
  let description = [{
    The first word of the array becomes the combination of all its words, and
    the others keep their values. The array has the layout `(i) -> zorder(i)` or
    `(i, j) -> (i, j)`. The combiner must be associative; words are combined in
    Z-order, the earlier on the left.

    ```
    1 2 3 4   ->   10 2 3 4
    ```

    Stages: Mapped to Distributed.

    ```mlir
    grid.reduce %partials : memref<64xi32> {
    ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      grid.yield %sum : i32
    }
    ```
  }];
}

def Grid_ScanOp : Grid_TreeOp<"scan"> {
  let summary = "An exclusive scan over Z-order, up and down a quadrant tree";
  let description = [{
    Each word but the first becomes the combination of the words before it, and
    the first keeps its value. The array has the layout `(i) -> zorder(i)`. The
    combiner must be associative, and gets the earlier operand on the left.

    ```
    1 2 3 4   ->   1 1 3 6
    ```

    Stages: Mapped to Distributed.

    ```mlir
    grid.scan %partials : memref<64xi32> {
    ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      grid.yield %sum : i32
    }
    ```
  }];
}

def Grid_YieldOp : Grid_Op<"yield", [Pure, Terminator,
                                     ParentOneOf<["ReduceOp", "ScanOp"]>]> {
  let summary = "Gives the result of a combiner";
  let description = [{
    Stages: Mapped to Distributed.

    ```mlir
    grid.yield %sum : i32
    ```
  }];
  let arguments = (ins AnyType:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

#endif // GRID_COLLECTIVEOPS_TD

//===- CollectiveOps.td - Halos and collectives ------------*- tablegen -*-===//

#ifndef GRID_COLLECTIVEOPS_TD
#define GRID_COLLECTIVEOPS_TD

include "OpBase.td"

def Grid_ExchangeOp : Grid_Op<"exchange", Grid_OneBlock # [NoRegionArguments]> {
  let summary = "Transfers that happen together";
  let description = [{
    The region holds transfers: `grid.halo`, `grid.broadcast`, `grid.all_gather`,
    `grid.scatter`, `grid.gather`, `grid.transpose` and `grid.redistribute`. Each
    names its processors by constraints, and so may span a row, a column or any
    subgrid. A transfer leaves a copy at its destination and
    changes no value: its source must hold the word's latest value. No two
    transfers of an exchange may bring one word to one processor. Points of a
    transfer's set that lie outside the grid or the array are ignored. The
    curve, if any, is the one along which the transfers count processors.

    A transfer may name its route, before `where`:

    | Route | Each word goes | Default for |
    |---|---|---|
    | `via direct` | Straight to each destination, in one round | Transfers that give a word to one processor |
    | `via pipeline` | From neighbour to neighbour, crossing each link once | Broadcasts and all-gathers; everything on a systolic machine |
    | `via tree` | By powers of two, the longest first | Broadcasts and all-gathers, if the objective is `depth` |
    | `mixed` | As by default, whatever the objective | |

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
                            Grid_SetsAttr:$words), extra,
                       (ins OptionalAttr<Grid_RouteAttr>:$route));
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
    `at` lists the values, usually those of the time loops, that the constraints
    use. Each goes by its own name, or by another as in `at (t0 = %5)`. Here
    column `t` of the grid sends its block along the rows:

    ```
    . | a | .        a | a | a
    --+---+--   ->   --+---+--
    . | b | .        b | b | b
    ```

    Stage: Distributed.

    ```mlir
    grid.broadcast %A[i, j] from (row, col) to (to_row, to_col) at (%t)
        where (col == t, to_row == row, 0 <= to_col <= 2, i == row, j == col) : memref<2x3xf64>
    ```
  }];
}

def Grid_AllGatherOp : Grid_TransferOp<"all_gather"> {
  let summary = "Gives each processor of a group the words of all the others";
  let description = [{
    A broadcast in which the destinations are sources too. Here the groups are
    the rows:

    ```
    a | b | c   ->   abc | abc | abc
    ```

    Stage: Distributed.

    ```mlir
    grid.all_gather %A[i, j] from (row, col) to (to_row, to_col)
        where (to_row == row, i == row, j == col) : memref<2x3xf64>
    ```
  }];
}

def Grid_ScatterOp : Grid_TransferOp<"scatter"> {
  let summary = "Deals the words of one processor out to many";
  let description = [{
    Each destination has one source.

    ```
    abc | . | .   ->   abc | b | c
    ```

    Stage: Distributed.

    ```mlir
    grid.scatter %A[i, j] from (row, col) to (to_row, to_col)
        where (col == 0, to_row == row, i == row, j == to_col) : memref<2x3xf64>
    ```
  }];
}

def Grid_GatherOp : Grid_TransferOp<"gather"> {
  let summary = "Brings the words of many processors to one";
  let description = [{
    Each source has one destination.

    ```
    a | b | c   ->   abc | b | c
    ```

    Stage: Distributed.

    ```mlir
    grid.gather %A[i, j] from (row, col) to (to_row, to_col)
        where (to_row == row, to_col == 0, i == row, j == col) : memref<2x3xf64>
    ```
  }];
}

def Grid_TransposeOp : Grid_TransferOp<"transpose"> {
  let summary = "Sends words to the processor across the diagonal";
  let description = [{
    A destination's row is the source's column, and its column the source's row.

    ```
    a | b        a  | bc
    --+--   ->   ---+---
    c | d        bc | d
    ```

    Stage: Distributed.

    ```mlir
    grid.transpose %A[i, j] from (row, col) to (to_row, to_col)
        where (to_row == col, to_col == row, i == row, j == col) : memref<8x8xf64>
    ```
  }];
}

def Grid_RedistributeOp : Grid_TransferOp<"redistribute"> {
  let summary = "Sends words to their users, by any affine rule";
  let description = [{
    A change of layout, or the way home of words that were computed elsewhere.
    Each word has one destination, or a few that lie side by side.

    Stage: Distributed.

    ```mlir
    grid.redistribute %A[i, j] from (row, col) to (to_row, to_col)
        where (to_row == 7 - row, to_col == col, i == row, j == col) : memref<8x8xf64>
    ```
  }];
}

#endif // GRID_COLLECTIVEOPS_TD

//===- CombiningOps.td - Collectives that combine words ----*- tablegen -*-===//

#ifndef GRID_COMBININGOPS_TD
#define GRID_COMBININGOPS_TD

include "OpBase.td"

class Grid_TreeOp<string mnemonic>
    : Grid_Op<mnemonic, [HasParent<"func::FuncOp">, IsolatedFromAbove,
                         SingleBlock]> {
  let arguments = (ins Grid_Array:$array, OptionalAttr<Grid_LineAttr>:$line,
                       OptionalAttr<Grid_RouteAttr>:$route);
  let regions = (region SizedRegion<1>:$combiner);
  let assemblyFormat = [{
    $array (`over` custom<Keyword>($line)^)? (`via` custom<Keyword>($route)^)? `:` type($array) $combiner attr-dict
  }];
  let builders = [OpBuilder<(ins "Value":$array), [{
    build($_builder, $_state, array, LineAttr(), RouteAttr());
  }]>];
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

def Grid_AllReduceOp : Grid_TreeOp<"all_reduce"> {
  let summary = "Gives each processor the combination of the words of all";
  let description = [{
    Like `grid.reduce`, but every word becomes the combination.

    ```
    1 2 3 4   ->   10 10 10 10
    ```

    Stages: Mapped to Distributed.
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
                                     ParentOneOf<["ReduceOp", "AllReduceOp", "ScanOp"]>]> {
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

#endif // GRID_COMBININGOPS_TD

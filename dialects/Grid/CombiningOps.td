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
  let summary = "Combines the words of a row, a column or a subgrid in its first processor";
  let description = [{
    The first word of the array becomes the combination of all its words, and
    the others keep their values.

    ```
    1 2 3 4   ->   10 2 3 4
    ```

    The array has the layout `(i, j, ...) -> (i + ROW, j + COL)` or
    `(i, ...) -> zorder(i)`. Further dimensions are a payload, which is combined
    element by element. With the first layout, `over row` combines each row by
    itself, and `over col` each column.

    The combiner must be associative. Words are combined in Z-order from the
    first, which on a line is their own order, with the earlier on the left.

    `via tree` takes the least depth. `via pipeline` takes less energy, and
    sends only to neighbours. It is the only route on a systolic machine, and
    the default if the objective is energy. There is no `direct` route.

    Stages: Source to Distributed.

    ```mlir
    grid.reduce %partials over row via tree : memref<8x8x12xi32> {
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

    Stages: Source to Distributed.

    ```mlir
    grid.all_reduce %partials over col : memref<8x8xi32> {
    ^bb0(%a: i32, %b: i32):
      %larger = arith.maxsi %a, %b : i32
      grid.yield %larger : i32
    }
    ```
  }];
}

def Grid_ScanOp : Grid_TreeOp<"scan"> {
  let summary = "An exclusive scan along a row, a column or Z-order";
  let description = [{
    Each word but the first becomes the combination of the words before it, and
    the first keeps its value. The layouts, the order and the routes are those
    of `grid.reduce`.

    ```
    1 2 3 4   ->   1 1 3 6
    ```

    Stages: Source to Distributed.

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
    Stages: Source to Distributed.

    ```mlir
    grid.yield %sum : i32
    ```
  }];
  let arguments = (ins AnyType:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

#endif // GRID_COMBININGOPS_TD

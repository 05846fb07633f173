// DEFINE: %{edit} =
// DEFINE: %{refuse} = sed '%{edit}' %s | not grid-opt --grid-map 2>&1 | FileCheck %s --check-prefix

// RUN: grid-run %s

// REDEFINE: %{edit} = s/time (row + col)/time (row)/
// RUN: %{refuse}=SAME
// SAME: error: illegal mapping: S0(1, 4) reads A[1, 3] after S0(1, 3) writes it, but the mapping runs it at the same time on another processor
// SAME: note: the earlier access is here

// REDEFINE: %{edit} = s/time (row + col)/time (row - col)/
// RUN: %{refuse}=EARLIER
// EARLIER: error: illegal mapping: S0(1, 4) reads A[1, 3] after S0(1, 3) writes it, but the mapping gives it an earlier time

// REDEFINE: %{edit} = s/%d0 - 1, %d1]/%d0 - 1, %d1 + 1]/; s/1 to 8 { .. columns/1 to 4 {/; s/time (row + col)/& order (j, i)/
// RUN: %{refuse}=ORDER
// ORDER: error: illegal mapping: S0(2, 1) reads A[1, 2] after S0(1, 2) writes it, but the mapping orders the loops so that it comes first

// REDEFINE: %{edit} = s/%d0, %d1 - 1]/%d0 + 1, %d1]/; s/1 to 8 { .. rows/1 to 7 {/; s/%d0 - 1, %d1]/%d0, %d1]/; s/time (row + col)/time (-row)/
// RUN: %{refuse}=OVERWRITE
// OVERWRITE: error: illegal mapping: S0(4, 1) overwrites A[4, 1] after S0(3, 1) uses it

// REDEFINE: %{edit} = s/place (i floordiv 4/place (i floordiv 3/
// RUN: %{refuse}=PLACE
// PLACE: error: the mapping runs S0(6, 1) at (2, 0), which a 2x2 grid lacks

// REDEFINE: %{edit} = s/-> (i floordiv 4/-> (i floordiv 3/
// RUN: %{refuse}=LAYOUT
// LAYOUT: error: the layout of A puts word [6, 0] at (2, 0), which a 2x2 grid lacks

// REDEFINE: %{edit} = s/-> (i floordiv 4, j floordiv 4)/-> snake(i floordiv 2)/
// RUN: %{refuse}=CURVE
// CURVE: error: the layout of A names processors in another way

// REDEFINE: %{edit} = s/1 to 8 { .. rows/0 to 8 {/
// RUN: %{refuse}=BOUNDS
// BOUNDS: error: A[-1, 1] is outside 'memref<8x8xi32>', and iteration (0, 1) reaches it

// Loops that were edited after tiling no longer run what the mapping says.
// RUN: grid-opt %s --grid-tile --grid-parallelize | sed 's/= 0 to 3/= 0 to 2/' | not grid-opt --grid-distribute 2>&1 | FileCheck %s --check-prefix=LOOPS
// LOOPS: error: 'grid.stmt' op is run by loops that disagree with its domain and mapping

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @sweep(%A: memref<8x8xi32> {grid.layout = #grid.layout<(i, j) -> (i floordiv 4, j floordiv 4)>})
    attributes {grid.machine = @chip} {
  grid.nest {
    affine.for %i = 1 to 8 { // rows
      affine.for %j = 1 to 8 { // columns
        grid.stmt "S0" (%d0 = %i, %d1 = %j)
            mapping <(i, j) -> place (i floordiv 4, j floordiv 4) time (row + col)> {
          %north = affine.load %A[%d0 - 1, %d1] : memref<8x8xi32>
          %west = affine.load %A[%d0, %d1 - 1] : memref<8x8xi32>
          %sum = arith.addi %north, %west : i32
          affine.store %sum, %A[%d0, %d1] : memref<8x8xi32>
        }
      }
    }
  }
  return
}

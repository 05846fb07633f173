// RUN: grid-opt %s --grid-choose-mapping | FileCheck %s
// RUN: grid-run %s

// The mapper keeps a cyclic layout and a mapping that it would not choose.
// CHECK: #grid.layout<(i, j) -> (i mod 3, j mod 2)>
// CHECK-NEXT: #grid.layout<
// CHECK: mapping <(d0, d1) -> place (d1 floordiv 4, d0 floordiv 6) time (d0)>
grid.machine @chip {version = 2, rows = 3, cols = 2, memory = 1000}
func.func @sums(%A: memref<12x12xi32> {grid.layout = #grid.layout<(i, j) -> (i mod 3, j mod 2)>},
                %B: memref<12x12xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    affine.for %i = 1 to 12 {
      affine.for %j = 0 to 12 {
        grid.stmt "S0" (%d0 = %i, %d1 = %j) mapping <(i, j) -> place (j floordiv 4, i floordiv 6) time (i)> {
          %a = affine.load %A[%d0 - 1, 11 - %d1] : memref<12x12xi32>
          %b = affine.load %B[%d0, %d1] : memref<12x12xi32>
          %sum = arith.addi %a, %b : i32
          affine.store %sum, %A[%d0, %d1] : memref<12x12xi32>
        }
      }
    }
  }
  return
}

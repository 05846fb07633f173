// RUN: grid-opt %s --grid-print-dependences -o /dev/null 2>&1 | FileCheck %s

grid.machine @chip {version = 2, rows = 4, cols = 1}

// The mapping cuts d0 alone, so what runs along d1 stays in its tile.
// CHECK:      @rows, {{.*}} in the tiles of its mappings
// CHECK-NEXT: flow A[d0 - 1, d1],
// CHECK:        distance (1, 0); at a tile boundary: a halo
// CHECK-NEXT: flow A[d0, d1 - 1],
// CHECK:        distance (0, 1); at a tile boundary: nothing
// CHECK-NEXT: input x[d0],
// CHECK:        broadcast along d1; at a tile boundary: nothing
// CHECK-NEXT: input x[d1],
// CHECK:        broadcast along d0; at a tile boundary: a collective
func.func @rows(%A: memref<16x16xi32> {grid.layout = #grid.layout<(i, j) -> (i floordiv 4, 0)>},
                %x: memref<16xi32> {grid.layout = #grid.layout<(i) -> (i floordiv 4, 0)>})
    attributes {grid.machine = @chip} {
  grid.nest {
    affine.for %i = 1 to 16 {
      affine.for %j = 1 to 16 {
        grid.stmt "S0" (%d0 = %i, %d1 = %j) mapping <(i, j) -> place (i floordiv 4, 0) time (i)> {
          %north = affine.load %A[%d0 - 1, %d1] : memref<16x16xi32>
          %west = affine.load %A[%d0, %d1 - 1] : memref<16x16xi32>
          %own = affine.load %x[%d0] : memref<16xi32>
          %other = affine.load %x[%d1] : memref<16xi32>
          %0 = arith.addi %north, %own : i32
          %1 = arith.addi %west, %other : i32
          %2 = arith.muli %0, %1 : i32
          affine.store %2, %A[%d0, %d1] : memref<16x16xi32>
        }
      }
    }
  }
  return
}

// CHECK: @indirect, nest at line [[#@LINE+2]]: unknown, since it is not affine
func.func @indirect(%at: memref<index>, %x: memref<4xindex>) {
  grid.nest {
    grid.stmt "S0" () {
      %i = affine.load %at[] : memref<index>
      memref.store %i, %x[%i] : memref<4xindex>
    }
  }
  return
}

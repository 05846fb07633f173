// RUN: grid-opt %s | grid-opt | FileCheck %s
// RUN: grid-opt %s --mlir-print-op-generic | grid-opt | FileCheck %s
// RUN: grid-opt %s --emit-bytecode | grid-opt | FileCheck %s

// CHECK: grid.machine @array {version = 2, rows = 2, cols = 2, links = "neighbours"}
grid.machine @array {version = 2, rows = 2, cols = 2, links = "neighbours"}
grid.machine @chip {version = 2, rows = 2, cols = 2}

// CHECK: grid.objective = "depth"
func.func @transfers(%x: memref<4xi32> {grid.layout = #grid.layout<(i) -> (i floordiv 2, i mod 2)>})
    attributes {grid.machine = @chip, grid.objective = "depth"} {
  // CHECK: grid.nest "why" refetch 1 via tree {
  grid.nest "why" refetch 1 via tree {
    grid.exchange {
      // CHECK: grid.all_gather %x[i] from (row, col) to (to_row, to_col) via pipeline
      // CHECK-NEXT: where (to_row == row)
      grid.all_gather %x[i] from (r, c) to (r2, c2) via pipeline where (r2 == r) : memref<4xi32>
      // CHECK: grid.scatter %x[i] from (row, col) to (to_row, to_col) via tree
      grid.scatter %x[i] from (r, c) to (r2, c2) via tree where (r == 0, c == 0) : memref<4xi32>
      // CHECK: grid.gather %x[i] from (row, col) to (to_row, to_col){{$}}
      grid.gather %x[i] from (r, c) to (r2, c2) where (r2 == 0, c2 == 0) : memref<4xi32>
      // CHECK: grid.transpose %x[i] from (row, col) to (to_row, to_col) via direct
      grid.transpose %x[i] from (r, c) to (r2, c2) via direct where (r2 == c, c2 == r) : memref<4xi32>
    }
  }
  return
}

// Distributed IR that no mapper made: column 0 of A is added to every column.

// RUN: split-file %s %t
// RUN: grid-run %t/source.mlir --grid=4x4 --output-dir=%t/expected
// RUN: grid-run %t/distributed.mlir --output-dir=%t/found --json | FileCheck %s
// RUN: cmp %t/expected/arg1.npy %t/found/arg1.npy
// CHECK: "energy": 12

// Without the broadcast, a processor has nothing to read.
// RUN: grep -v grid.broadcast %t/distributed.mlir | not grid-run - 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: {{.*}}written

//--- source.mlir
func.func @add(%A: memref<4x4xi32>, %B: memref<4x4xi32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %a = affine.load %A[%i, 0] : memref<4x4xi32>
      %b = affine.load %B[%i, %j] : memref<4x4xi32>
      %sum = arith.addi %a, %b : i32
      affine.store %sum, %B[%i, %j] : memref<4x4xi32>
    }
  }
  return
}

//--- distributed.mlir
#blocks = #grid.layout<(i, j) -> (i, j)>
grid.machine @chip {version = 2, rows = 4, cols = 4}
func.func @add(%A: memref<4x4xi32> {grid.layout = #blocks},
               %B: memref<4x4xi32> {grid.layout = #blocks}) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      grid.broadcast %A[i, j] from (r, c) to (r2, c2) where (i == r, j == 0, c == 0, r2 == r, c2 >= 1) : memref<4x4xi32>
    }
    grid.parallel (%row, %col) {
      %a = affine.load %A[%row, 0] : memref<4x4xi32>
      %b = affine.load %B[%row, %col] : memref<4x4xi32>
      %sum = arith.addi %a, %b : i32
      affine.store %sum, %B[%row, %col] : memref<4x4xi32>
    }
  }
  return
}

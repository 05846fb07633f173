// Each of 8 words of x goes from the diagonal to the 7 others of its row. The diagonal is the
// busiest, with a square and a product, and the critical path is as long.

// RUN: %python %root/bench/floors.py %s | FileCheck %s
// CHECK: floors,56,2

// RUN: not %python %root/bench/floors.py %root/examples/sort.mlir 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: sort.mlir: error: line {{[0-9]+}}: expected a loop

func.func @scale(%x: memref<8xf32>, %A: memref<8x8xf32>) {
  affine.for %i = 0 to 8 {
    %word = affine.load %x[%i] : memref<8xf32>
    %square = arith.mulf %word, %word : f32
    affine.store %square, %x[%i] : memref<8xf32>
    affine.for %j = 0 to 8 {
      %factor = affine.load %x[%i] : memref<8xf32>
      %old = affine.load %A[%i, %j] : memref<8x8xf32>
      %new = arith.mulf %factor, %old : f32
      affine.store %new, %A[%i, %j] : memref<8x8xf32>
    }
  }
  return
}

// The sweeps along the rows of A want strips of rows, and those down the columns
// of B strips of columns. B is the transpose of A, so the join can give each
// its wish, and no word moves.
// RUN: grid-run %s --grid=4x4 | FileCheck %s
// CHECK: A 32x32xf32 on 16 #grid.layout<(i, j) -> snake(i floordiv 2)>
// CHECK: B 32x32xf32 on 16 #grid.layout<(i, j) -> snake(j floordiv 2)>
// CHECK: energy 0 0
// CHECK: bit for bit

// The number of threads changes nothing.
// RUN: grid-opt %s --grid-map=grid=4x4 --mlir-disable-threading > %t.serial 2>&1
// RUN: grid-opt %s --grid-map=grid=4x4 > %t.threaded 2>&1
// RUN: cmp %t.serial %t.threaded

// Equal nests share a search, and each keeps its own names.
// RUN: FileCheck %s --check-prefix=NAMES < %t.serial
// NAMES: remark: S0 runs with i along the snake; A stays
// NAMES: remark: S1 runs with line along the snake; A stays
func.func @sweeps(%A: memref<32x32xf32>, %B: memref<32x32xf32>) {
  affine.for %i = 0 to 32 {
    affine.for %j = 1 to 32 {
      %before = affine.load %A[%i, %j - 1] : memref<32x32xf32>
      %own = affine.load %A[%i, %j] : memref<32x32xf32>
      %next = arith.subf %own, %before : f32
      affine.store %next, %A[%i, %j] : memref<32x32xf32>
    }
  }
  affine.for %line = 0 to 32 {
    affine.for %k = 1 to 32 {
      %before = affine.load %A[%line, %k - 1] : memref<32x32xf32>
      %own = affine.load %A[%line, %k] : memref<32x32xf32>
      %next = arith.subf %own, %before : f32
      affine.store %next, %A[%line, %k] : memref<32x32xf32>
    }
  }
  affine.for %i = 0 to 32 {
    affine.for %j = 0 to 32 {
      %word = affine.load %A[%j, %i] : memref<32x32xf32>
      affine.store %word, %B[%i, %j] : memref<32x32xf32>
    }
  }
  affine.for %j = 0 to 32 {
    affine.for %i = 1 to 32 {
      %before = affine.load %B[%i - 1, %j] : memref<32x32xf32>
      %own = affine.load %B[%i, %j] : memref<32x32xf32>
      %next = arith.subf %own, %before : f32
      affine.store %next, %B[%i, %j] : memref<32x32xf32>
    }
  }
  return
}

// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// Running sums down the diagonals of a table.
// The store goes to a view shifted by one row and column, so the nest looks parallel unless the view is traced.
func.func @kernel(%table: memref<61x67xi32>) {
  %shifted = memref.subview %table[1, 1] [60, 66] [1, 1] : memref<61x67xi32> to memref<60x66xi32, strided<[67, 1], offset: 68>>
  affine.for %i = 0 to 60 {
    affine.for %j = 0 to 66 {
      %before = affine.load %table[%i, %j] : memref<61x67xi32>
      %own = affine.load %shifted[%i, %j] : memref<60x66xi32, strided<[67, 1], offset: 68>>
      %sum = arith.addi %before, %own : i32
      affine.store %sum, %shifted[%i, %j] : memref<60x66xi32, strided<[67, 1], offset: 68>>
    }
  }
  return
}

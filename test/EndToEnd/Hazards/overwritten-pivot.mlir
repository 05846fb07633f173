// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// Adds a weighted copy of each row's diagonal element to the whole row, in place.
// The pivot's address is invariant in the inner loop but its value is not: columns past the diagonal see the new one.
func.func @kernel(%matrix: memref<73x73xi32>, %weights: memref<73xi32>) {
  affine.for %i = 0 to 73 {
    affine.for %j = 0 to 73 {
      %pivot = affine.load %matrix[%i, %i] : memref<73x73xi32>
      %weight = affine.load %weights[%j] : memref<73xi32>
      %own = affine.load %matrix[%i, %j] : memref<73x73xi32>
      %share = arith.muli %pivot, %weight : i32
      %new = arith.addi %own, %share : i32
      affine.store %new, %matrix[%i, %j] : memref<73x73xi32>
    }
  }
  return
}

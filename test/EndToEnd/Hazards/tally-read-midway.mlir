// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// Adds every entry to one tally, and after each row records the tally so far less each of that row's entries.
// The tally looks like a plain reduction, but its intermediate values are read, so they must all exist in order.
func.func @kernel(%entries: memref<59x71xi32>, %tally: memref<i32>, %others: memref<59x71xi32>) {
  affine.for %i = 0 to 59 {
    affine.for %j = 0 to 71 {
      %entry = affine.load %entries[%i, %j] : memref<59x71xi32>
      %old = affine.load %tally[] : memref<i32>
      %new = arith.addi %old, %entry : i32
      affine.store %new, %tally[] : memref<i32>
    }
    affine.for %j = 0 to 71 {
      %entry = affine.load %entries[%i, %j] : memref<59x71xi32>
      %so_far = affine.load %tally[] : memref<i32>
      %rest = arith.subi %so_far, %entry : i32
      affine.store %rest, %others[%i, %j] : memref<59x71xi32>
    }
  }
  return
}

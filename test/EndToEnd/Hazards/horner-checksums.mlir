// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// A polynomial checksum of each record, which is then mixed into the record's words.
// The rows are parallel, but the carried value only looks like a sum: partial results cannot simply be added.
func.func @kernel(%records: memref<23x401xi32>, %checksums: memref<23xi32>) {
  %base = arith.constant 31 : i32
  affine.parallel (%r) = (0) to (23) {
    %seed = affine.load %checksums[%r] : memref<23xi32>
    %checksum = affine.for %k = 0 to 401 iter_args(%so_far = %seed) -> (i32) {
      %word = affine.load %records[%r, %k] : memref<23x401xi32>
      %shifted = arith.muli %so_far, %base : i32
      %next = arith.addi %shifted, %word : i32
      affine.yield %next : i32
    }
    affine.store %checksum, %checksums[%r] : memref<23xi32>
    affine.for %k = 0 to 401 {
      %word = affine.load %records[%r, %k] : memref<23x401xi32>
      %mixed = arith.xori %word, %checksum : i32
      affine.store %mixed, %records[%r, %k] : memref<23x401xi32>
    }
  }
  return
}

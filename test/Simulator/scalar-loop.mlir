// A hot loop that cannot be vectorised runs without a word from LLVM.

// RUN: grid-run %s --grid=1x1 2>&1 | FileCheck %s --implicit-check-not=vectoriz

// CHECK: Check: values match

func.func @divide(%x: memref<4096xi32>) {
  %one = arith.constant 1 : i32
  affine.for %pass = 0 to 1024 {
    affine.for %i = 0 to 4096 {
      %word = affine.load %x[%i] : memref<4096xi32>
      %square = arith.muli %word, %word : i32
      %divisor = arith.addi %square, %one : i32
      %ratio = arith.divsi %word, %divisor : i32
      %next = arith.addi %word, %ratio : i32
      affine.store %next, %x[%i] : memref<4096xi32>
    }
  }
  return
}

// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @scan(%x: memref<4096xi32>) {
  affine.for %i = 1 to 4096 {
    %1 = affine.load %x[%i - 1] : memref<4096xi32>
    %2 = affine.load %x[%i] : memref<4096xi32>
    %3 = arith.addi %1, %2 : i32
    affine.store %3, %x[%i] : memref<4096xi32>
  }
  return
}

// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @reduce(%x: memref<4096xi32>, %total: memref<1xi32>) {
  %1 = arith.constant 0 : i32
  affine.store %1, %total[0] : memref<1xi32>
  affine.for %i = 0 to 4096 {
    %2 = affine.load %total[0] : memref<1xi32>
    %3 = affine.load %x[%i] : memref<4096xi32>
    %4 = arith.addi %2, %3 : i32
    affine.store %4, %total[0] : memref<1xi32>
  }
  return
}

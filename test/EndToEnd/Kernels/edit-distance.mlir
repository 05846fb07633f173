// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @edit_distance(%s: memref<255xi32>, %t: memref<255xi32>, %d: memref<256x256xi32>) {
  affine.for %i = 0 to 255 {
    affine.for %j = 0 to 255 {
      %1 = affine.load %d[%i, %j + 1] : memref<256x256xi32>
      %2 = affine.load %d[%i + 1, %j] : memref<256x256xi32>
      %3 = arith.minsi %1, %2 : i32
      %4 = arith.constant 1 : i32
      %5 = arith.addi %3, %4 : i32
      %6 = affine.load %d[%i, %j] : memref<256x256xi32>
      %7 = affine.load %s[%i] : memref<255xi32>
      %8 = affine.load %t[%j] : memref<255xi32>
      %9 = arith.cmpi eq, %7, %8 : i32
      %10 = arith.constant 0 : i32
      %11 = arith.constant 1 : i32
      %12 = arith.select %9, %10, %11 : i32
      %13 = arith.addi %6, %12 : i32
      %14 = arith.minsi %5, %13 : i32
      affine.store %14, %d[%i + 1, %j + 1] : memref<256x256xi32>
    }
  }
  return
}

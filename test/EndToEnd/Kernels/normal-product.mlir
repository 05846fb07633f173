// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @normal_product(%A: memref<256x256xf64>, %x: memref<256xf64>, %y: memref<256xf64>) {
  %t = memref.alloc() : memref<256xf64>
  affine.for %i = 0 to 256 {
    %1 = arith.constant 0.0 : f64
    affine.store %1, %t[%i] : memref<256xf64>
    affine.for %j = 0 to 256 {
      %2 = affine.load %t[%i] : memref<256xf64>
      %3 = affine.load %A[%i, %j] : memref<256x256xf64>
      %4 = affine.load %x[%j] : memref<256xf64>
      %5 = arith.mulf %3, %4 : f64
      %6 = arith.addf %2, %5 : f64
      affine.store %6, %t[%i] : memref<256xf64>
    }
    affine.for %j = 0 to 256 {
      %7 = affine.load %y[%j] : memref<256xf64>
      %8 = affine.load %t[%i] : memref<256xf64>
      %9 = affine.load %A[%i, %j] : memref<256x256xf64>
      %10 = arith.mulf %8, %9 : f64
      %11 = arith.addf %7, %10 : f64
      affine.store %11, %y[%j] : memref<256xf64>
    }
  }
  return
}

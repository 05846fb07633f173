// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @fir(%x: memref<2056xf64>, %taps: memref<9xf64>, %y: memref<2048xf64>) {
  affine.for %i = 0 to 2048 {
    %1 = arith.constant 0.0 : f64
    affine.store %1, %y[%i] : memref<2048xf64>
    affine.for %t = 0 to 9 {
      %2 = affine.load %y[%i] : memref<2048xf64>
      %3 = affine.load %taps[%t] : memref<9xf64>
      %4 = affine.load %x[%i + %t * -1 + 8] : memref<2056xf64>
      %5 = arith.mulf %3, %4 : f64
      %6 = arith.addf %2, %5 : f64
      affine.store %6, %y[%i] : memref<2048xf64>
    }
  }
  return
}

// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @two_way_filter(%image: memref<128x128xf64>) {
  %state = memref.alloca() : memref<f64>
  affine.for %i = 0 to 128 {
    %1 = arith.constant 0.0 : f64
    affine.store %1, %state[] : memref<f64>
    affine.for %j = 0 to 128 {
      %2 = arith.constant 0.5 : f64
      %3 = affine.load %state[] : memref<f64>
      %4 = affine.load %image[%i, %j] : memref<128x128xf64>
      %5 = arith.addf %3, %4 : f64
      %6 = arith.mulf %2, %5 : f64
      affine.store %6, %state[] : memref<f64>
      %7 = affine.load %state[] : memref<f64>
      affine.store %7, %image[%i, %j] : memref<128x128xf64>
    }
  }
  affine.for %j = 0 to 128 {
    %8 = arith.constant 0.0 : f64
    affine.store %8, %state[] : memref<f64>
    affine.for %i = 0 to 128 {
      %9 = arith.constant 0.5 : f64
      %10 = affine.load %state[] : memref<f64>
      %11 = affine.load %image[%i * -1 + 127, %j] : memref<128x128xf64>
      %12 = arith.addf %10, %11 : f64
      %13 = arith.mulf %9, %12 : f64
      affine.store %13, %state[] : memref<f64>
      %14 = affine.load %state[] : memref<f64>
      affine.store %14, %image[%i * -1 + 127, %j] : memref<128x128xf64>
    }
  }
  return
}

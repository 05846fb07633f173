// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @softmax(%x: memref<128x128xf64>, %y: memref<128x128xf64>) {
  %peak = memref.alloca() : memref<f64>
  %total = memref.alloca() : memref<f64>
  affine.for %i = 0 to 128 {
    %1 = affine.load %x[%i, 0] : memref<128x128xf64>
    affine.store %1, %peak[] : memref<f64>
    affine.for %j = 1 to 128 {
      %2 = affine.load %peak[] : memref<f64>
      %3 = affine.load %x[%i, %j] : memref<128x128xf64>
      %4 = arith.maximumf %2, %3 : f64
      affine.store %4, %peak[] : memref<f64>
    }
    %5 = arith.constant 0.0 : f64
    affine.store %5, %total[] : memref<f64>
    affine.for %j = 0 to 128 {
      %6 = affine.load %x[%i, %j] : memref<128x128xf64>
      %7 = affine.load %peak[] : memref<f64>
      %8 = arith.subf %6, %7 : f64
      %9 = math.exp %8 : f64
      affine.store %9, %y[%i, %j] : memref<128x128xf64>
      %10 = affine.load %total[] : memref<f64>
      %11 = affine.load %y[%i, %j] : memref<128x128xf64>
      %12 = arith.addf %10, %11 : f64
      affine.store %12, %total[] : memref<f64>
    }
    affine.for %j = 0 to 128 {
      %13 = affine.load %y[%i, %j] : memref<128x128xf64>
      %14 = affine.load %total[] : memref<f64>
      %15 = arith.divf %13, %14 : f64
      affine.store %15, %y[%i, %j] : memref<128x128xf64>
    }
  }
  return
}

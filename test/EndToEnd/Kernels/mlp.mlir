// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @mlp(%X: memref<72x72xf64>, %W1: memref<72x72xf64>, %bias: memref<72xf64>, %W2: memref<72x72xf64>, %Z: memref<72x72xf64>) {
  %H = memref.alloc() : memref<72x72xf64>
  affine.for %i = 0 to 72 {
    affine.for %j = 0 to 72 {
      %1 = affine.load %bias[%j] : memref<72xf64>
      affine.store %1, %H[%i, %j] : memref<72x72xf64>
      affine.for %p = 0 to 72 {
        %2 = affine.load %H[%i, %j] : memref<72x72xf64>
        %3 = affine.load %X[%i, %p] : memref<72x72xf64>
        %4 = affine.load %W1[%p, %j] : memref<72x72xf64>
        %5 = arith.mulf %3, %4 : f64
        %6 = arith.addf %2, %5 : f64
        affine.store %6, %H[%i, %j] : memref<72x72xf64>
      }
      %7 = affine.load %H[%i, %j] : memref<72x72xf64>
      %8 = arith.constant 0.0 : f64
      %9 = arith.maximumf %7, %8 : f64
      affine.store %9, %H[%i, %j] : memref<72x72xf64>
    }
  }
  affine.for %i = 0 to 72 {
    affine.for %j = 0 to 72 {
      %10 = arith.constant 0.0 : f64
      affine.store %10, %Z[%i, %j] : memref<72x72xf64>
      affine.for %p = 0 to 72 {
        %11 = affine.load %Z[%i, %j] : memref<72x72xf64>
        %12 = affine.load %H[%i, %p] : memref<72x72xf64>
        %13 = affine.load %W2[%p, %j] : memref<72x72xf64>
        %14 = arith.mulf %12, %13 : f64
        %15 = arith.addf %11, %14 : f64
        affine.store %15, %Z[%i, %j] : memref<72x72xf64>
      }
    }
  }
  return
}

// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @jacobi1d(%u: memref<2048xf64>, %v: memref<2048xf64>) {
  affine.for %s = 0 to 16 {
    affine.for %i = 1 to 2047 {
      %1 = arith.constant 0.25 : f64
      %2 = affine.load %u[%i - 1] : memref<2048xf64>
      %3 = affine.load %u[%i + 1] : memref<2048xf64>
      %4 = arith.addf %2, %3 : f64
      %5 = arith.mulf %1, %4 : f64
      %6 = arith.constant 0.5 : f64
      %7 = affine.load %u[%i] : memref<2048xf64>
      %8 = arith.mulf %6, %7 : f64
      %9 = arith.addf %5, %8 : f64
      affine.store %9, %v[%i] : memref<2048xf64>
    }
    affine.for %i = 1 to 2047 {
      %10 = arith.constant 0.25 : f64
      %11 = affine.load %v[%i - 1] : memref<2048xf64>
      %12 = affine.load %v[%i + 1] : memref<2048xf64>
      %13 = arith.addf %11, %12 : f64
      %14 = arith.mulf %10, %13 : f64
      %15 = arith.constant 0.5 : f64
      %16 = affine.load %v[%i] : memref<2048xf64>
      %17 = arith.mulf %15, %16 : f64
      %18 = arith.addf %14, %17 : f64
      affine.store %18, %u[%i] : memref<2048xf64>
    }
  }
  return
}

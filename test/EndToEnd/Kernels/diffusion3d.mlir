// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @diffusion3d(%u: memref<5x32x32x32xf64>) {
  affine.for %s = 0 to 4 {
    affine.for %i = 1 to 31 {
      affine.for %j = 1 to 31 {
        affine.for %p = 1 to 31 {
          %1 = arith.constant 0.4 : f64
          %2 = affine.load %u[%s, %i, %j, %p] : memref<5x32x32x32xf64>
          %3 = arith.mulf %1, %2 : f64
          %4 = arith.constant 0.1 : f64
          %5 = affine.load %u[%s, %i - 1, %j, %p] : memref<5x32x32x32xf64>
          %6 = affine.load %u[%s, %i + 1, %j, %p] : memref<5x32x32x32xf64>
          %7 = arith.addf %5, %6 : f64
          %8 = affine.load %u[%s, %i, %j - 1, %p] : memref<5x32x32x32xf64>
          %9 = arith.addf %7, %8 : f64
          %10 = affine.load %u[%s, %i, %j + 1, %p] : memref<5x32x32x32xf64>
          %11 = arith.addf %9, %10 : f64
          %12 = affine.load %u[%s, %i, %j, %p - 1] : memref<5x32x32x32xf64>
          %13 = arith.addf %11, %12 : f64
          %14 = affine.load %u[%s, %i, %j, %p + 1] : memref<5x32x32x32xf64>
          %15 = arith.addf %13, %14 : f64
          %16 = arith.mulf %4, %15 : f64
          %17 = arith.addf %3, %16 : f64
          affine.store %17, %u[%s + 1, %i, %j, %p] : memref<5x32x32x32xf64>
        }
      }
    }
  }
  return
}

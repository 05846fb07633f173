// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @jacobi2d(%u: memref<96x96xf64>) {
  %v = memref.alloc() : memref<96x96xf64>
  affine.for %s = 0 to 8 {
    affine.for %i = 1 to 95 {
      affine.for %j = 1 to 95 {
        %1 = arith.constant 0.25 : f64
        %2 = affine.load %u[%i - 1, %j] : memref<96x96xf64>
        %3 = affine.load %u[%i + 1, %j] : memref<96x96xf64>
        %4 = arith.addf %2, %3 : f64
        %5 = affine.load %u[%i, %j - 1] : memref<96x96xf64>
        %6 = arith.addf %4, %5 : f64
        %7 = affine.load %u[%i, %j + 1] : memref<96x96xf64>
        %8 = arith.addf %6, %7 : f64
        %9 = arith.mulf %1, %8 : f64
        affine.store %9, %v[%i, %j] : memref<96x96xf64>
      }
    }
    affine.for %i = 1 to 95 {
      affine.for %j = 1 to 95 {
        %10 = affine.load %v[%i, %j] : memref<96x96xf64>
        affine.store %10, %u[%i, %j] : memref<96x96xf64>
      }
    }
  }
  return
}

// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @scaled_matmul(%alpha: f64, %beta: f64, %A: memref<96x96xf64>, %B: memref<96x96xf64>, %C: memref<96x96xf64>) {
  affine.for %i = 0 to 96 {
    affine.for %j = 0 to 96 {
      %1 = affine.load %C[%i, %j] : memref<96x96xf64>
      %2 = arith.mulf %beta, %1 : f64
      affine.store %2, %C[%i, %j] : memref<96x96xf64>
    }
    affine.for %p = 0 to 96 {
      affine.for %j = 0 to 96 {
        %3 = affine.load %C[%i, %j] : memref<96x96xf64>
        %4 = affine.load %A[%i, %p] : memref<96x96xf64>
        %5 = affine.load %B[%p, %j] : memref<96x96xf64>
        %6 = arith.mulf %4, %5 : f64
        %7 = arith.mulf %alpha, %6 : f64
        %8 = arith.addf %3, %7 : f64
        affine.store %8, %C[%i, %j] : memref<96x96xf64>
      }
    }
  }
  return
}

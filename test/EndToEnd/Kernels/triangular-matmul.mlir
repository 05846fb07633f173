// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @triangular_matmul(%U: memref<96x96xf64>, %B: memref<96x96xf64>) {
  affine.for %i = 0 to 96 {
    affine.for %j = 0 to 96 {
      affine.for %p = affine_map<(i) -> (i + 1)>(%i) to 96 {
        %1 = affine.load %B[%i, %j] : memref<96x96xf64>
        %2 = affine.load %U[%i, %p] : memref<96x96xf64>
        %3 = affine.load %B[%p, %j] : memref<96x96xf64>
        %4 = arith.mulf %2, %3 : f64
        %5 = arith.addf %1, %4 : f64
        affine.store %5, %B[%i, %j] : memref<96x96xf64>
      }
    }
  }
  return
}

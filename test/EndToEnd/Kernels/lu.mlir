// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @lu(%A: memref<96x96xf64>) {
  affine.for %i = 1 to 96 {
    affine.for %p = 0 to affine_map<(i) -> (i)>(%i) {
      %1 = affine.load %A[%i, %p] : memref<96x96xf64>
      %2 = affine.load %A[%p, %p] : memref<96x96xf64>
      %3 = arith.divf %1, %2 : f64
      affine.store %3, %A[%i, %p] : memref<96x96xf64>
      affine.for %j = affine_map<(p) -> (p + 1)>(%p) to 96 {
        %4 = affine.load %A[%i, %j] : memref<96x96xf64>
        %5 = affine.load %A[%i, %p] : memref<96x96xf64>
        %6 = affine.load %A[%p, %j] : memref<96x96xf64>
        %7 = arith.mulf %5, %6 : f64
        %8 = arith.subf %4, %7 : f64
        affine.store %8, %A[%i, %j] : memref<96x96xf64>
      }
    }
  }
  return
}

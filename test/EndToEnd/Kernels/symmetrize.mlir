// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @symmetrize(%A: memref<96x96xf64>, %S: memref<96x96xf64>) {
  affine.for %i = 0 to 96 {
    affine.for %j = 0 to 96 {
      %1 = affine.load %A[%i, %j] : memref<96x96xf64>
      %2 = affine.load %A[%j, %i] : memref<96x96xf64>
      %3 = arith.addf %1, %2 : f64
      %4 = arith.constant 0.5 : f64
      %5 = arith.mulf %3, %4 : f64
      affine.store %5, %S[%i, %j] : memref<96x96xf64>
    }
  }
  return
}

// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @cholesky(%L: memref<96x96xf64>) {
  // A heavy diagonal keeps the square roots real.
  %heavy = arith.constant 200.0 : f64
  affine.for %i = 0 to 96 {
    affine.store %heavy, %L[%i, %i] : memref<96x96xf64>
  }
  affine.for %j = 0 to 96 {
    affine.for %i = affine_map<(j) -> (j)>(%j) to 96 {
      affine.for %p = 0 to affine_map<(j) -> (j)>(%j) {
        %1 = affine.load %L[%i, %j] : memref<96x96xf64>
        %2 = affine.load %L[%i, %p] : memref<96x96xf64>
        %3 = affine.load %L[%j, %p] : memref<96x96xf64>
        %4 = arith.mulf %2, %3 : f64
        %5 = arith.subf %1, %4 : f64
        affine.store %5, %L[%i, %j] : memref<96x96xf64>
      }
    }
    %6 = affine.load %L[%j, %j] : memref<96x96xf64>
    %7 = math.sqrt %6 : f64
    affine.store %7, %L[%j, %j] : memref<96x96xf64>
    affine.for %i = affine_map<(j) -> (j + 1)>(%j) to 96 {
      %8 = affine.load %L[%i, %j] : memref<96x96xf64>
      %9 = affine.load %L[%j, %j] : memref<96x96xf64>
      %10 = arith.divf %8, %9 : f64
      affine.store %10, %L[%i, %j] : memref<96x96xf64>
    }
  }
  return
}

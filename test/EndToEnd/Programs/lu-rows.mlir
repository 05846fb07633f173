// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// All three statements take their steps by the pivot, so every word takes its shortest way.
// RUN: grid-run %s --objective=energy --no-simulate | FileCheck %s --check-prefix=PIVOT
// PIVOT: energy 17444

func.func @lu_rows(%A: memref<60x60xf64>) {
  affine.for %i = 0 to 60 {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      affine.for %k = 0 to affine_map<(j) -> (j)>(%j) {
        %1 = affine.load %A[%i, %j] : memref<60x60xf64>
        %2 = affine.load %A[%i, %k] : memref<60x60xf64>
        %3 = affine.load %A[%k, %j] : memref<60x60xf64>
        %4 = arith.mulf %2, %3 : f64
        %5 = arith.subf %1, %4 : f64
        affine.store %5, %A[%i, %j] : memref<60x60xf64>
      }
      %6 = affine.load %A[%i, %j] : memref<60x60xf64>
      %7 = affine.load %A[%j, %j] : memref<60x60xf64>
      %8 = arith.divf %6, %7 : f64
      affine.store %8, %A[%i, %j] : memref<60x60xf64>
    }
    affine.for %j = affine_map<(i) -> (i)>(%i) to 60 {
      affine.for %k = 0 to affine_map<(i) -> (i)>(%i) {
        %9 = affine.load %A[%i, %j] : memref<60x60xf64>
        %10 = affine.load %A[%i, %k] : memref<60x60xf64>
        %11 = affine.load %A[%k, %j] : memref<60x60xf64>
        %12 = arith.mulf %10, %11 : f64
        %13 = arith.subf %9, %12 : f64
        affine.store %13, %A[%i, %j] : memref<60x60xf64>
      }
    }
  }
  return
}

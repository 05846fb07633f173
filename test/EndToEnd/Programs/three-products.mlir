// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @three_products(%E: memref<40x50xf64>, %A: memref<40x60xf64>, %B: memref<60x50xf64>, %F: memref<50x70xf64>, %C: memref<50x80xf64>, %D: memref<80x70xf64>, %G: memref<40x70xf64>) {
  affine.for %i = 0 to 40 {
    affine.for %j = 0 to 50 {
      %1 = arith.constant 0.0 : f64
      affine.store %1, %E[%i, %j] : memref<40x50xf64>
      affine.for %k = 0 to 60 {
        %2 = affine.load %E[%i, %j] : memref<40x50xf64>
        %3 = affine.load %A[%i, %k] : memref<40x60xf64>
        %4 = affine.load %B[%k, %j] : memref<60x50xf64>
        %5 = arith.mulf %3, %4 : f64
        %6 = arith.addf %2, %5 : f64
        affine.store %6, %E[%i, %j] : memref<40x50xf64>
      }
    }
  }
  affine.for %i = 0 to 50 {
    affine.for %j = 0 to 70 {
      %7 = arith.constant 0.0 : f64
      affine.store %7, %F[%i, %j] : memref<50x70xf64>
      affine.for %k = 0 to 80 {
        %8 = affine.load %F[%i, %j] : memref<50x70xf64>
        %9 = affine.load %C[%i, %k] : memref<50x80xf64>
        %10 = affine.load %D[%k, %j] : memref<80x70xf64>
        %11 = arith.mulf %9, %10 : f64
        %12 = arith.addf %8, %11 : f64
        affine.store %12, %F[%i, %j] : memref<50x70xf64>
      }
    }
  }
  affine.for %i = 0 to 40 {
    affine.for %j = 0 to 70 {
      %13 = arith.constant 0.0 : f64
      affine.store %13, %G[%i, %j] : memref<40x70xf64>
      affine.for %k = 0 to 50 {
        %14 = affine.load %G[%i, %j] : memref<40x70xf64>
        %15 = affine.load %E[%i, %k] : memref<40x50xf64>
        %16 = affine.load %F[%k, %j] : memref<50x70xf64>
        %17 = arith.mulf %15, %16 : f64
        %18 = arith.addf %14, %17 : f64
        affine.store %18, %G[%i, %j] : memref<40x70xf64>
      }
    }
  }
  return
}

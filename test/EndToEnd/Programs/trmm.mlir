// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @trmm(%al: f64, %A: memref<60x60xf64>, %B: memref<60x80xf64>) {
  affine.for %i = 0 to 60 {
    affine.for %j = 0 to 80 {
      affine.for %k = affine_map<(i) -> (i + 1)>(%i) to 60 {
        %1 = affine.load %B[%i, %j] : memref<60x80xf64>
        %2 = affine.load %A[%k, %i] : memref<60x60xf64>
        %3 = affine.load %B[%k, %j] : memref<60x80xf64>
        %4 = arith.mulf %2, %3 : f64
        %5 = arith.addf %1, %4 : f64
        affine.store %5, %B[%i, %j] : memref<60x80xf64>
      }
      %6 = affine.load %B[%i, %j] : memref<60x80xf64>
      %7 = arith.mulf %al, %6 : f64
      affine.store %7, %B[%i, %j] : memref<60x80xf64>
    }
  }
  return
}

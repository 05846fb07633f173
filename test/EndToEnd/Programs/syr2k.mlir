// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @syr2k(%al: f64, %be: f64, %C: memref<80x80xf64>, %A: memref<80x60xf64>, %B: memref<80x60xf64>) {
  affine.for %i = 0 to 80 {
    affine.for %j = 0 to affine_map<(i) -> (i + 1)>(%i) {
      %1 = affine.load %C[%i, %j] : memref<80x80xf64>
      %2 = arith.mulf %1, %be : f64
      affine.store %2, %C[%i, %j] : memref<80x80xf64>
    }
    affine.for %k = 0 to 60 {
      affine.for %j = 0 to affine_map<(i) -> (i + 1)>(%i) {
        %3 = affine.load %C[%i, %j] : memref<80x80xf64>
        %4 = affine.load %A[%j, %k] : memref<80x60xf64>
        %5 = arith.mulf %4, %al : f64
        %6 = affine.load %B[%i, %k] : memref<80x60xf64>
        %7 = arith.mulf %5, %6 : f64
        %8 = affine.load %B[%j, %k] : memref<80x60xf64>
        %9 = arith.mulf %8, %al : f64
        %10 = affine.load %A[%i, %k] : memref<80x60xf64>
        %11 = arith.mulf %9, %10 : f64
        %12 = arith.addf %7, %11 : f64
        %13 = arith.addf %3, %12 : f64
        affine.store %13, %C[%i, %j] : memref<80x80xf64>
      }
    }
  }
  return
}

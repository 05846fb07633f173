// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @symm(%al: f64, %be: f64, %C: memref<60x80xf64>, %A: memref<60x60xf64>, %B: memref<60x80xf64>) {
  %t2 = memref.alloca() : memref<f64>
  affine.for %i = 0 to 60 {
    affine.for %j = 0 to 80 {
      %1 = arith.constant 0.0 : f64
      affine.store %1, %t2[] : memref<f64>
      affine.for %k = 0 to affine_map<(i) -> (i)>(%i) {
        %2 = affine.load %C[%k, %j] : memref<60x80xf64>
        %3 = affine.load %B[%i, %j] : memref<60x80xf64>
        %4 = arith.mulf %al, %3 : f64
        %5 = affine.load %A[%i, %k] : memref<60x60xf64>
        %6 = arith.mulf %4, %5 : f64
        %7 = arith.addf %2, %6 : f64
        affine.store %7, %C[%k, %j] : memref<60x80xf64>
        %8 = affine.load %t2[] : memref<f64>
        %9 = affine.load %B[%k, %j] : memref<60x80xf64>
        %10 = affine.load %A[%i, %k] : memref<60x60xf64>
        %11 = arith.mulf %9, %10 : f64
        %12 = arith.addf %8, %11 : f64
        affine.store %12, %t2[] : memref<f64>
      }
      %13 = affine.load %C[%i, %j] : memref<60x80xf64>
      %14 = arith.mulf %be, %13 : f64
      %15 = affine.load %B[%i, %j] : memref<60x80xf64>
      %16 = arith.mulf %al, %15 : f64
      %17 = affine.load %A[%i, %i] : memref<60x60xf64>
      %18 = arith.mulf %16, %17 : f64
      %19 = arith.addf %14, %18 : f64
      %20 = affine.load %t2[] : memref<f64>
      %21 = arith.mulf %al, %20 : f64
      %22 = arith.addf %19, %21 : f64
      affine.store %22, %C[%i, %j] : memref<60x80xf64>
    }
  }
  return
}

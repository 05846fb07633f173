// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @heat3d(%A: memref<20x20x20xf64>, %B: memref<20x20x20xf64>) {
  affine.for %s = 0 to 6 {
    affine.for %i = 1 to 19 {
      affine.for %j = 1 to 19 {
        affine.for %k = 1 to 19 {
          %1 = arith.constant 0.1 : f64
          %2 = affine.load %A[%i + 1, %j, %k] : memref<20x20x20xf64>
          %3 = affine.load %A[%i - 1, %j, %k] : memref<20x20x20xf64>
          %4 = arith.addf %2, %3 : f64
          %5 = affine.load %A[%i, %j + 1, %k] : memref<20x20x20xf64>
          %6 = arith.addf %4, %5 : f64
          %7 = affine.load %A[%i, %j - 1, %k] : memref<20x20x20xf64>
          %8 = arith.addf %6, %7 : f64
          %9 = affine.load %A[%i, %j, %k + 1] : memref<20x20x20xf64>
          %10 = arith.addf %8, %9 : f64
          %11 = affine.load %A[%i, %j, %k - 1] : memref<20x20x20xf64>
          %12 = arith.addf %10, %11 : f64
          %13 = arith.mulf %1, %12 : f64
          %14 = arith.constant 0.4 : f64
          %15 = affine.load %A[%i, %j, %k] : memref<20x20x20xf64>
          %16 = arith.mulf %14, %15 : f64
          %17 = arith.addf %13, %16 : f64
          affine.store %17, %B[%i, %j, %k] : memref<20x20x20xf64>
        }
      }
    }
    affine.for %i = 1 to 19 {
      affine.for %j = 1 to 19 {
        affine.for %k = 1 to 19 {
          %18 = arith.constant 0.1 : f64
          %19 = affine.load %B[%i + 1, %j, %k] : memref<20x20x20xf64>
          %20 = affine.load %B[%i - 1, %j, %k] : memref<20x20x20xf64>
          %21 = arith.addf %19, %20 : f64
          %22 = affine.load %B[%i, %j + 1, %k] : memref<20x20x20xf64>
          %23 = arith.addf %21, %22 : f64
          %24 = affine.load %B[%i, %j - 1, %k] : memref<20x20x20xf64>
          %25 = arith.addf %23, %24 : f64
          %26 = affine.load %B[%i, %j, %k + 1] : memref<20x20x20xf64>
          %27 = arith.addf %25, %26 : f64
          %28 = affine.load %B[%i, %j, %k - 1] : memref<20x20x20xf64>
          %29 = arith.addf %27, %28 : f64
          %30 = arith.mulf %18, %29 : f64
          %31 = arith.constant 0.4 : f64
          %32 = affine.load %B[%i, %j, %k] : memref<20x20x20xf64>
          %33 = arith.mulf %31, %32 : f64
          %34 = arith.addf %30, %33 : f64
          affine.store %34, %A[%i, %j, %k] : memref<20x20x20xf64>
        }
      }
    }
  }
  return
}

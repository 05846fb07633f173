// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @fdtd(%ex: memref<60x80xf64>, %ey: memref<60x80xf64>, %hz: memref<60x80xf64>, %f: memref<20xf64>) {
  affine.for %s = 0 to 20 {
    affine.for %j = 0 to 80 {
      %1 = affine.load %f[%s] : memref<20xf64>
      affine.store %1, %ey[0, %j] : memref<60x80xf64>
    }
    affine.for %i = 1 to 60 {
      affine.for %j = 0 to 80 {
        %2 = affine.load %ey[%i, %j] : memref<60x80xf64>
        %3 = arith.constant 0.5 : f64
        %4 = affine.load %hz[%i, %j] : memref<60x80xf64>
        %5 = affine.load %hz[%i - 1, %j] : memref<60x80xf64>
        %6 = arith.subf %4, %5 : f64
        %7 = arith.mulf %3, %6 : f64
        %8 = arith.subf %2, %7 : f64
        affine.store %8, %ey[%i, %j] : memref<60x80xf64>
      }
    }
    affine.for %i = 0 to 60 {
      affine.for %j = 1 to 80 {
        %9 = affine.load %ex[%i, %j] : memref<60x80xf64>
        %10 = arith.constant 0.5 : f64
        %11 = affine.load %hz[%i, %j] : memref<60x80xf64>
        %12 = affine.load %hz[%i, %j - 1] : memref<60x80xf64>
        %13 = arith.subf %11, %12 : f64
        %14 = arith.mulf %10, %13 : f64
        %15 = arith.subf %9, %14 : f64
        affine.store %15, %ex[%i, %j] : memref<60x80xf64>
      }
    }
    affine.for %i = 0 to 59 {
      affine.for %j = 0 to 79 {
        %16 = affine.load %hz[%i, %j] : memref<60x80xf64>
        %17 = arith.constant 0.7 : f64
        %18 = affine.load %ex[%i, %j + 1] : memref<60x80xf64>
        %19 = affine.load %ex[%i, %j] : memref<60x80xf64>
        %20 = arith.subf %18, %19 : f64
        %21 = affine.load %ey[%i + 1, %j] : memref<60x80xf64>
        %22 = arith.addf %20, %21 : f64
        %23 = affine.load %ey[%i, %j] : memref<60x80xf64>
        %24 = arith.subf %22, %23 : f64
        %25 = arith.mulf %17, %24 : f64
        %26 = arith.subf %16, %25 : f64
        affine.store %26, %hz[%i, %j] : memref<60x80xf64>
      }
    }
  }
  return
}

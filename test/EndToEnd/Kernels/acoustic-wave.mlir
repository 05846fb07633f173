// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @acoustic_wave(%pressure: memref<96x96xf64>, %vx: memref<96x96xf64>, %vy: memref<96x96xf64>, %source: memref<8xf64>) {
  affine.for %s = 0 to 8 {
    %1 = affine.load %pressure[1, 1] : memref<96x96xf64>
    %2 = affine.load %source[%s] : memref<8xf64>
    %3 = arith.addf %1, %2 : f64
    affine.store %3, %pressure[1, 1] : memref<96x96xf64>
    affine.for %i = 0 to 95 {
      affine.for %j = 0 to 95 {
        %4 = affine.load %vx[%i, %j] : memref<96x96xf64>
        %5 = arith.constant 0.3 : f64
        %6 = affine.load %pressure[%i, %j + 1] : memref<96x96xf64>
        %7 = affine.load %pressure[%i, %j] : memref<96x96xf64>
        %8 = arith.subf %6, %7 : f64
        %9 = arith.mulf %5, %8 : f64
        %10 = arith.subf %4, %9 : f64
        affine.store %10, %vx[%i, %j] : memref<96x96xf64>
        %11 = affine.load %vy[%i, %j] : memref<96x96xf64>
        %12 = arith.constant 0.3 : f64
        %13 = affine.load %pressure[%i + 1, %j] : memref<96x96xf64>
        %14 = affine.load %pressure[%i, %j] : memref<96x96xf64>
        %15 = arith.subf %13, %14 : f64
        %16 = arith.mulf %12, %15 : f64
        %17 = arith.subf %11, %16 : f64
        affine.store %17, %vy[%i, %j] : memref<96x96xf64>
      }
    }
    affine.for %i = 1 to 96 {
      affine.for %j = 1 to 96 {
        %18 = affine.load %pressure[%i, %j] : memref<96x96xf64>
        %19 = arith.constant 0.3 : f64
        %20 = affine.load %vx[%i, %j] : memref<96x96xf64>
        %21 = affine.load %vx[%i, %j - 1] : memref<96x96xf64>
        %22 = arith.subf %20, %21 : f64
        %23 = affine.load %vy[%i, %j] : memref<96x96xf64>
        %24 = arith.addf %22, %23 : f64
        %25 = affine.load %vy[%i - 1, %j] : memref<96x96xf64>
        %26 = arith.subf %24, %25 : f64
        %27 = arith.mulf %19, %26 : f64
        %28 = arith.subf %18, %27 : f64
        affine.store %28, %pressure[%i, %j] : memref<96x96xf64>
      }
    }
  }
  return
}

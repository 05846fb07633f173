// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @gram_schmidt(%Q: memref<64x64xf64>, %R: memref<64x64xf64>) {
  %dot = memref.alloca() : memref<f64>
  %length = memref.alloca() : memref<f64>
  affine.for %p = 0 to 64 {
    %1 = arith.constant 0.0 : f64
    affine.store %1, %length[] : memref<f64>
    affine.for %i = 0 to 64 {
      %2 = affine.load %length[] : memref<f64>
      %3 = affine.load %Q[%i, %p] : memref<64x64xf64>
      %4 = affine.load %Q[%i, %p] : memref<64x64xf64>
      %5 = arith.mulf %3, %4 : f64
      %6 = arith.addf %2, %5 : f64
      affine.store %6, %length[] : memref<f64>
    }
    %7 = affine.load %length[] : memref<f64>
    %8 = math.sqrt %7 : f64
    affine.store %8, %R[%p, %p] : memref<64x64xf64>
    affine.for %i = 0 to 64 {
      %9 = affine.load %Q[%i, %p] : memref<64x64xf64>
      %10 = affine.load %R[%p, %p] : memref<64x64xf64>
      %11 = arith.divf %9, %10 : f64
      affine.store %11, %Q[%i, %p] : memref<64x64xf64>
    }
    affine.for %j = affine_map<(p) -> (p + 1)>(%p) to 64 {
      %12 = arith.constant 0.0 : f64
      affine.store %12, %dot[] : memref<f64>
      affine.for %i = 0 to 64 {
        %13 = affine.load %dot[] : memref<f64>
        %14 = affine.load %Q[%i, %p] : memref<64x64xf64>
        %15 = affine.load %Q[%i, %j] : memref<64x64xf64>
        %16 = arith.mulf %14, %15 : f64
        %17 = arith.addf %13, %16 : f64
        affine.store %17, %dot[] : memref<f64>
      }
      %18 = affine.load %dot[] : memref<f64>
      affine.store %18, %R[%p, %j] : memref<64x64xf64>
      affine.for %i = 0 to 64 {
        %19 = affine.load %Q[%i, %j] : memref<64x64xf64>
        %20 = affine.load %R[%p, %j] : memref<64x64xf64>
        %21 = affine.load %Q[%i, %p] : memref<64x64xf64>
        %22 = arith.mulf %20, %21 : f64
        %23 = arith.subf %19, %22 : f64
        affine.store %23, %Q[%i, %j] : memref<64x64xf64>
      }
    }
  }
  return
}

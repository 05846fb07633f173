// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @givens_qr(%A: memref<64x64xf64>, %R: memref<64x64xf64>) {
  %c = memref.alloca() : memref<f64>
  %radius = memref.alloca() : memref<f64>
  %s = memref.alloca() : memref<f64>
  %top = memref.alloca() : memref<f64>
  affine.for %i = 0 to 64 {
    affine.for %p = 0 to 64 {
      %1 = affine.load %R[%p, %p] : memref<64x64xf64>
      %2 = affine.load %R[%p, %p] : memref<64x64xf64>
      %3 = arith.mulf %1, %2 : f64
      %4 = affine.load %A[%i, %p] : memref<64x64xf64>
      %5 = affine.load %A[%i, %p] : memref<64x64xf64>
      %6 = arith.mulf %4, %5 : f64
      %7 = arith.addf %3, %6 : f64
      %8 = math.sqrt %7 : f64
      affine.store %8, %radius[] : memref<f64>
      %9 = affine.load %R[%p, %p] : memref<64x64xf64>
      %10 = affine.load %radius[] : memref<f64>
      %11 = arith.divf %9, %10 : f64
      affine.store %11, %c[] : memref<f64>
      %12 = affine.load %A[%i, %p] : memref<64x64xf64>
      %13 = affine.load %radius[] : memref<f64>
      %14 = arith.divf %12, %13 : f64
      affine.store %14, %s[] : memref<f64>
      affine.for %j = affine_map<(p) -> (p)>(%p) to 64 {
        %15 = affine.load %c[] : memref<f64>
        %16 = affine.load %R[%p, %j] : memref<64x64xf64>
        %17 = arith.mulf %15, %16 : f64
        %18 = affine.load %s[] : memref<f64>
        %19 = affine.load %A[%i, %j] : memref<64x64xf64>
        %20 = arith.mulf %18, %19 : f64
        %21 = arith.addf %17, %20 : f64
        affine.store %21, %top[] : memref<f64>
        %22 = affine.load %c[] : memref<f64>
        %23 = affine.load %A[%i, %j] : memref<64x64xf64>
        %24 = arith.mulf %22, %23 : f64
        %25 = affine.load %s[] : memref<f64>
        %26 = affine.load %R[%p, %j] : memref<64x64xf64>
        %27 = arith.mulf %25, %26 : f64
        %28 = arith.subf %24, %27 : f64
        affine.store %28, %A[%i, %j] : memref<64x64xf64>
        %29 = affine.load %top[] : memref<f64>
        affine.store %29, %R[%p, %j] : memref<64x64xf64>
      }
    }
  }
  return
}

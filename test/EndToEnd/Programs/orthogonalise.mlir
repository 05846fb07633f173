// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @orthogonalise(%A: memref<60x80xf64>, %R: memref<80x80xf64>, %Q: memref<60x80xf64>) {
  %nrm = memref.alloca() : memref<f64>
  affine.for %k = 0 to 80 {
    %1 = arith.constant 0.0 : f64
    affine.store %1, %nrm[] : memref<f64>
    affine.for %i = 0 to 60 {
      %2 = affine.load %nrm[] : memref<f64>
      %3 = affine.load %A[%i, %k] : memref<60x80xf64>
      %4 = affine.load %A[%i, %k] : memref<60x80xf64>
      %5 = arith.mulf %3, %4 : f64
      %6 = arith.addf %2, %5 : f64
      affine.store %6, %nrm[] : memref<f64>
    }
    %7 = affine.load %nrm[] : memref<f64>
    %8 = math.sqrt %7 : f64
    affine.store %8, %R[%k, %k] : memref<80x80xf64>
    affine.for %i = 0 to 60 {
      %9 = affine.load %A[%i, %k] : memref<60x80xf64>
      %10 = affine.load %R[%k, %k] : memref<80x80xf64>
      %11 = arith.divf %9, %10 : f64
      affine.store %11, %Q[%i, %k] : memref<60x80xf64>
    }
    affine.for %j = affine_map<(k) -> (k + 1)>(%k) to 80 {
      %12 = arith.constant 0.0 : f64
      affine.store %12, %R[%k, %j] : memref<80x80xf64>
      affine.for %i = 0 to 60 {
        %13 = affine.load %R[%k, %j] : memref<80x80xf64>
        %14 = affine.load %Q[%i, %k] : memref<60x80xf64>
        %15 = affine.load %A[%i, %j] : memref<60x80xf64>
        %16 = arith.mulf %14, %15 : f64
        %17 = arith.addf %13, %16 : f64
        affine.store %17, %R[%k, %j] : memref<80x80xf64>
      }
      affine.for %i = 0 to 60 {
        %18 = affine.load %A[%i, %j] : memref<60x80xf64>
        %19 = affine.load %Q[%i, %k] : memref<60x80xf64>
        %20 = affine.load %R[%k, %j] : memref<80x80xf64>
        %21 = arith.mulf %19, %20 : f64
        %22 = arith.subf %18, %21 : f64
        affine.store %22, %A[%i, %j] : memref<60x80xf64>
      }
    }
  }
  return
}

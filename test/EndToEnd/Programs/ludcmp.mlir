// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @ludcmp(%A: memref<60x60xf64>, %b: memref<60xf64>, %x: memref<60xf64>, %y: memref<60xf64>) {
  %w = memref.alloca() : memref<f64>
  affine.for %i = 0 to 60 {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %1 = affine.load %A[%i, %j] : memref<60x60xf64>
      affine.store %1, %w[] : memref<f64>
      affine.for %k = 0 to affine_map<(j) -> (j)>(%j) {
        %2 = affine.load %w[] : memref<f64>
        %3 = affine.load %A[%i, %k] : memref<60x60xf64>
        %4 = affine.load %A[%k, %j] : memref<60x60xf64>
        %5 = arith.mulf %3, %4 : f64
        %6 = arith.subf %2, %5 : f64
        affine.store %6, %w[] : memref<f64>
      }
      %7 = affine.load %w[] : memref<f64>
      %8 = affine.load %A[%j, %j] : memref<60x60xf64>
      %9 = arith.divf %7, %8 : f64
      affine.store %9, %A[%i, %j] : memref<60x60xf64>
    }
    affine.for %j = affine_map<(i) -> (i)>(%i) to 60 {
      %10 = affine.load %A[%i, %j] : memref<60x60xf64>
      affine.store %10, %w[] : memref<f64>
      affine.for %k = 0 to affine_map<(i) -> (i)>(%i) {
        %11 = affine.load %w[] : memref<f64>
        %12 = affine.load %A[%i, %k] : memref<60x60xf64>
        %13 = affine.load %A[%k, %j] : memref<60x60xf64>
        %14 = arith.mulf %12, %13 : f64
        %15 = arith.subf %11, %14 : f64
        affine.store %15, %w[] : memref<f64>
      }
      %16 = affine.load %w[] : memref<f64>
      affine.store %16, %A[%i, %j] : memref<60x60xf64>
    }
  }
  affine.for %i = 0 to 60 {
    %17 = affine.load %b[%i] : memref<60xf64>
    affine.store %17, %w[] : memref<f64>
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %18 = affine.load %w[] : memref<f64>
      %19 = affine.load %A[%i, %j] : memref<60x60xf64>
      %20 = affine.load %y[%j] : memref<60xf64>
      %21 = arith.mulf %19, %20 : f64
      %22 = arith.subf %18, %21 : f64
      affine.store %22, %w[] : memref<f64>
    }
    %23 = affine.load %w[] : memref<f64>
    affine.store %23, %y[%i] : memref<60xf64>
  }
  affine.for %i = 0 to 60 {
    %24 = affine.load %y[%i * -1 + 59] : memref<60xf64>
    affine.store %24, %w[] : memref<f64>
    affine.for %j = affine_map<(i) -> (i * -1 + 60)>(%i) to 60 {
      %25 = affine.load %w[] : memref<f64>
      %26 = affine.load %A[%i * -1 + 59, %j] : memref<60x60xf64>
      %27 = affine.load %x[%j] : memref<60xf64>
      %28 = arith.mulf %26, %27 : f64
      %29 = arith.subf %25, %28 : f64
      affine.store %29, %w[] : memref<f64>
    }
    %30 = affine.load %w[] : memref<f64>
    %31 = affine.load %A[%i * -1 + 59, %i * -1 + 59] : memref<60x60xf64>
    %32 = arith.divf %30, %31 : f64
    affine.store %32, %x[%i * -1 + 59] : memref<60xf64>
  }
  return
}

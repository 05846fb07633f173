// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @durbin(%r: memref<200xf64>, %y: memref<200xf64>) {
  %alpha = memref.alloca() : memref<f64>
  %beta = memref.alloca() : memref<f64>
  %total = memref.alloca() : memref<f64>
  %z = memref.alloc() : memref<200xf64>
  %1 = arith.constant 0.0 : f64
  %2 = affine.load %r[0] : memref<200xf64>
  %3 = arith.subf %1, %2 : f64
  affine.store %3, %y[0] : memref<200xf64>
  %4 = arith.constant 1.0 : f64
  affine.store %4, %beta[] : memref<f64>
  %5 = arith.constant 0.0 : f64
  %6 = affine.load %r[0] : memref<200xf64>
  %7 = arith.subf %5, %6 : f64
  affine.store %7, %alpha[] : memref<f64>
  affine.for %k = 1 to 200 {
    %8 = arith.constant 1.0 : f64
    %9 = affine.load %alpha[] : memref<f64>
    %10 = affine.load %alpha[] : memref<f64>
    %11 = arith.mulf %9, %10 : f64
    %12 = arith.subf %8, %11 : f64
    %13 = affine.load %beta[] : memref<f64>
    %14 = arith.mulf %12, %13 : f64
    affine.store %14, %beta[] : memref<f64>
    %15 = arith.constant 0.0 : f64
    affine.store %15, %total[] : memref<f64>
    affine.for %i = 0 to affine_map<(k) -> (k)>(%k) {
      %16 = affine.load %total[] : memref<f64>
      %17 = affine.load %r[%k + %i * -1 - 1] : memref<200xf64>
      %18 = affine.load %y[%i] : memref<200xf64>
      %19 = arith.mulf %17, %18 : f64
      %20 = arith.addf %16, %19 : f64
      affine.store %20, %total[] : memref<f64>
    }
    %21 = affine.load %r[%k] : memref<200xf64>
    %22 = affine.load %total[] : memref<f64>
    %23 = arith.addf %21, %22 : f64
    %24 = affine.load %beta[] : memref<f64>
    %25 = arith.divf %23, %24 : f64
    affine.store %25, %alpha[] : memref<f64>
    affine.for %i = 0 to affine_map<(k) -> (k)>(%k) {
      %26 = affine.load %y[%i] : memref<200xf64>
      %27 = affine.load %alpha[] : memref<f64>
      %28 = affine.load %y[%k + %i * -1 - 1] : memref<200xf64>
      %29 = arith.mulf %27, %28 : f64
      %30 = arith.addf %26, %29 : f64
      affine.store %30, %z[%i] : memref<200xf64>
    }
    affine.for %i = 0 to affine_map<(k) -> (k)>(%k) {
      %31 = affine.load %z[%i] : memref<200xf64>
      affine.store %31, %y[%i] : memref<200xf64>
    }
    %32 = affine.load %alpha[] : memref<f64>
    affine.store %32, %y[%k] : memref<200xf64>
  }
  return
}

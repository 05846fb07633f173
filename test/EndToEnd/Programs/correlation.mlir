// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @correlation(%D: memref<100x80xf64>, %C: memref<80x80xf64>, %mean: memref<80xf64>, %dev: memref<80xf64>) {
  affine.for %j = 0 to 80 {
    %1 = arith.constant 0.0 : f64
    affine.store %1, %mean[%j] : memref<80xf64>
    affine.for %i = 0 to 100 {
      %2 = affine.load %mean[%j] : memref<80xf64>
      %3 = affine.load %D[%i, %j] : memref<100x80xf64>
      %4 = arith.addf %2, %3 : f64
      affine.store %4, %mean[%j] : memref<80xf64>
    }
    %5 = affine.load %mean[%j] : memref<80xf64>
    %6 = arith.constant 100.0 : f64
    %7 = arith.divf %5, %6 : f64
    affine.store %7, %mean[%j] : memref<80xf64>
  }
  affine.for %j = 0 to 80 {
    %8 = arith.constant 0.0 : f64
    affine.store %8, %dev[%j] : memref<80xf64>
    affine.for %i = 0 to 100 {
      %9 = affine.load %dev[%j] : memref<80xf64>
      %10 = affine.load %D[%i, %j] : memref<100x80xf64>
      %11 = affine.load %mean[%j] : memref<80xf64>
      %12 = arith.subf %10, %11 : f64
      %13 = affine.load %D[%i, %j] : memref<100x80xf64>
      %14 = affine.load %mean[%j] : memref<80xf64>
      %15 = arith.subf %13, %14 : f64
      %16 = arith.mulf %12, %15 : f64
      %17 = arith.addf %9, %16 : f64
      affine.store %17, %dev[%j] : memref<80xf64>
    }
    %18 = affine.load %dev[%j] : memref<80xf64>
    %19 = arith.constant 100.0 : f64
    %20 = arith.divf %18, %19 : f64
    %21 = math.sqrt %20 : f64
    affine.store %21, %dev[%j] : memref<80xf64>
  }
  affine.for %i = 0 to 100 {
    affine.for %j = 0 to 80 {
      %22 = affine.load %D[%i, %j] : memref<100x80xf64>
      %23 = affine.load %mean[%j] : memref<80xf64>
      %24 = arith.subf %22, %23 : f64
      affine.store %24, %D[%i, %j] : memref<100x80xf64>
      %25 = affine.load %D[%i, %j] : memref<100x80xf64>
      %26 = arith.constant 10.0 : f64
      %27 = affine.load %dev[%j] : memref<80xf64>
      %28 = arith.mulf %26, %27 : f64
      %29 = arith.divf %25, %28 : f64
      affine.store %29, %D[%i, %j] : memref<100x80xf64>
    }
  }
  affine.for %i = 0 to 79 {
    %30 = arith.constant 1.0 : f64
    affine.store %30, %C[%i, %i] : memref<80x80xf64>
    affine.for %j = affine_map<(i) -> (i + 1)>(%i) to 80 {
      %31 = arith.constant 0.0 : f64
      affine.store %31, %C[%i, %j] : memref<80x80xf64>
      affine.for %k = 0 to 100 {
        %32 = affine.load %C[%i, %j] : memref<80x80xf64>
        %33 = affine.load %D[%k, %i] : memref<100x80xf64>
        %34 = affine.load %D[%k, %j] : memref<100x80xf64>
        %35 = arith.mulf %33, %34 : f64
        %36 = arith.addf %32, %35 : f64
        affine.store %36, %C[%i, %j] : memref<80x80xf64>
      }
      %37 = affine.load %C[%i, %j] : memref<80x80xf64>
      affine.store %37, %C[%j, %i] : memref<80x80xf64>
    }
  }
  %38 = arith.constant 1.0 : f64
  affine.store %38, %C[79, 79] : memref<80x80xf64>
  return
}

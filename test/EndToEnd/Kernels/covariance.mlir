// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @covariance(%samples: memref<96x96xf64>, %cov: memref<96x96xf64>) {
  %mean = memref.alloc() : memref<96xf64>
  affine.for %j = 0 to 96 {
    %1 = arith.constant 0.0 : f64
    affine.store %1, %mean[%j] : memref<96xf64>
    affine.for %i = 0 to 96 {
      %2 = affine.load %mean[%j] : memref<96xf64>
      %3 = affine.load %samples[%i, %j] : memref<96x96xf64>
      %4 = arith.addf %2, %3 : f64
      affine.store %4, %mean[%j] : memref<96xf64>
    }
    affine.for %i = 0 to 96 {
      %5 = affine.load %samples[%i, %j] : memref<96x96xf64>
      %6 = affine.load %mean[%j] : memref<96xf64>
      %7 = arith.constant 0.01 : f64
      %8 = arith.mulf %6, %7 : f64
      %9 = arith.subf %5, %8 : f64
      affine.store %9, %samples[%i, %j] : memref<96x96xf64>
    }
  }
  affine.for %a = 0 to 96 {
    affine.for %b = 0 to affine_map<(a) -> (a + 1)>(%a) {
      %10 = arith.constant 0.0 : f64
      affine.store %10, %cov[%a, %b] : memref<96x96xf64>
      affine.for %i = 0 to 96 {
        %11 = affine.load %cov[%a, %b] : memref<96x96xf64>
        %12 = affine.load %samples[%i, %a] : memref<96x96xf64>
        %13 = affine.load %samples[%i, %b] : memref<96x96xf64>
        %14 = arith.mulf %12, %13 : f64
        %15 = arith.addf %11, %14 : f64
        affine.store %15, %cov[%a, %b] : memref<96x96xf64>
      }
      %16 = affine.load %cov[%a, %b] : memref<96x96xf64>
      affine.store %16, %cov[%b, %a] : memref<96x96xf64>
    }
  }
  return
}

// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @mode_product(%T: memref<32x32x12xf64>, %M: memref<12x12xf64>) {
  %fibre = memref.alloc() : memref<12xf64>
  affine.for %a = 0 to 32 {
    affine.for %b = 0 to 32 {
      affine.for %j = 0 to 12 {
        %1 = arith.constant 0.0 : f64
        affine.store %1, %fibre[%j] : memref<12xf64>
        affine.for %p = 0 to 12 {
          %2 = affine.load %fibre[%j] : memref<12xf64>
          %3 = affine.load %T[%a, %b, %p] : memref<32x32x12xf64>
          %4 = affine.load %M[%p, %j] : memref<12x12xf64>
          %5 = arith.mulf %3, %4 : f64
          %6 = arith.addf %2, %5 : f64
          affine.store %6, %fibre[%j] : memref<12xf64>
        }
      }
      affine.for %j = 0 to 12 {
        %7 = affine.load %fibre[%j] : memref<12xf64>
        affine.store %7, %T[%a, %b, %j] : memref<32x32x12xf64>
      }
    }
  }
  return
}

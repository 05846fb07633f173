// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @conv2d(%image: memref<98x98xf64>, %taps: memref<3x3xf64>, %out: memref<96x96xf64>) {
  affine.for %y = 0 to 96 {
    affine.for %x = 0 to 96 {
      affine.for %dy = 0 to 3 {
        affine.for %dx = 0 to 3 {
          %1 = affine.load %out[%y, %x] : memref<96x96xf64>
          %2 = affine.load %image[%y + %dy, %x + %dx] : memref<98x98xf64>
          %3 = affine.load %taps[%dy, %dx] : memref<3x3xf64>
          %4 = arith.mulf %2, %3 : f64
          %5 = arith.addf %1, %4 : f64
          affine.store %5, %out[%y, %x] : memref<96x96xf64>
        }
      }
    }
  }
  return
}

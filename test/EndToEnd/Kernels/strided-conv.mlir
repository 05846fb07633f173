// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @strided_conv(%x: memref<4x65x65xf64>, %weights: memref<8x4x3x3xf64>, %y: memref<8x32x32xf64>) {
  affine.for %o = 0 to 8 {
    affine.for %i = 0 to 32 {
      affine.for %j = 0 to 32 {
        affine.for %p = 0 to 4 {
          affine.for %di = 0 to 3 {
            affine.for %dj = 0 to 3 {
              %1 = affine.load %y[%o, %i, %j] : memref<8x32x32xf64>
              %2 = affine.load %x[%p, %i * 2 + %di, %j * 2 + %dj] : memref<4x65x65xf64>
              %3 = affine.load %weights[%o, %p, %di, %dj] : memref<8x4x3x3xf64>
              %4 = arith.mulf %2, %3 : f64
              %5 = arith.addf %1, %4 : f64
              affine.store %5, %y[%o, %i, %j] : memref<8x32x32xf64>
            }
          }
        }
      }
    }
  }
  return
}

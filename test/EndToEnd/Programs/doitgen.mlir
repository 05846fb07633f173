// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// Only the matrix moves: a word to each other processor.
// CHECK: energy 56700 56700
// CHECK: values match the sequential run, bit for bit

func.func @doitgen(%A: memref<25x20x30xf64>, %C: memref<30x30xf64>, %total: memref<30xf64>) {
  affine.for %a = 0 to 25 {
    affine.for %b = 0 to 20 {
      affine.for %j = 0 to 30 {
        %1 = arith.constant 0.0 : f64
        affine.store %1, %total[%j] : memref<30xf64>
        affine.for %s = 0 to 30 {
          %2 = affine.load %total[%j] : memref<30xf64>
          %3 = affine.load %A[%a, %b, %s] : memref<25x20x30xf64>
          %4 = affine.load %C[%s, %j] : memref<30x30xf64>
          %5 = arith.mulf %3, %4 : f64
          %6 = arith.addf %2, %5 : f64
          affine.store %6, %total[%j] : memref<30xf64>
        }
      }
      affine.for %j = 0 to 30 {
        %7 = affine.load %total[%j] : memref<30xf64>
        affine.store %7, %A[%a, %b, %j] : memref<25x20x30xf64>
      }
    }
  }
  return
}

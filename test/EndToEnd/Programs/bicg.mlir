// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @bicg(%A: memref<124x116xf64>, %s: memref<116xf64>, %q: memref<124xf64>, %p: memref<116xf64>, %r: memref<124xf64>) {
  affine.for %i = 0 to 116 {
    %1 = arith.constant 0.0 : f64
    affine.store %1, %s[%i] : memref<116xf64>
  }
  affine.for %i = 0 to 124 {
    %2 = arith.constant 0.0 : f64
    affine.store %2, %q[%i] : memref<124xf64>
    affine.for %j = 0 to 116 {
      %3 = affine.load %s[%j] : memref<116xf64>
      %4 = affine.load %r[%i] : memref<124xf64>
      %5 = affine.load %A[%i, %j] : memref<124x116xf64>
      %6 = arith.mulf %4, %5 : f64
      %7 = arith.addf %3, %6 : f64
      affine.store %7, %s[%j] : memref<116xf64>
      %8 = affine.load %q[%i] : memref<124xf64>
      %9 = affine.load %A[%i, %j] : memref<124x116xf64>
      %10 = affine.load %p[%j] : memref<116xf64>
      %11 = arith.mulf %9, %10 : f64
      %12 = arith.addf %8, %11 : f64
      affine.store %12, %q[%i] : memref<124xf64>
    }
  }
  return
}

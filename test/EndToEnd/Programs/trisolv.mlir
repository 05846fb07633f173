// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @trisolv(%L: memref<120x120xf64>, %x: memref<120xf64>, %b: memref<120xf64>) {
  affine.for %i = 0 to 120 {
    %1 = affine.load %b[%i] : memref<120xf64>
    affine.store %1, %x[%i] : memref<120xf64>
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %2 = affine.load %x[%i] : memref<120xf64>
      %3 = affine.load %L[%i, %j] : memref<120x120xf64>
      %4 = affine.load %x[%j] : memref<120xf64>
      %5 = arith.mulf %3, %4 : f64
      %6 = arith.subf %2, %5 : f64
      affine.store %6, %x[%i] : memref<120xf64>
    }
    %7 = affine.load %x[%i] : memref<120xf64>
    %8 = affine.load %L[%i, %i] : memref<120x120xf64>
    %9 = arith.divf %7, %8 : f64
    affine.store %9, %x[%i] : memref<120xf64>
  }
  return
}

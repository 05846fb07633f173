// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @back_substitution(%U: memref<256x256xf64>, %x: memref<256xf64>) {
  affine.for %i = 0 to 256 {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %1 = affine.load %x[%i * -1 + 255] : memref<256xf64>
      %2 = affine.load %U[%i * -1 + 255, %j * -1 + 255] : memref<256x256xf64>
      %3 = affine.load %x[%j * -1 + 255] : memref<256xf64>
      %4 = arith.mulf %2, %3 : f64
      %5 = arith.subf %1, %4 : f64
      affine.store %5, %x[%i * -1 + 255] : memref<256xf64>
    }
    %6 = affine.load %x[%i * -1 + 255] : memref<256xf64>
    %7 = affine.load %U[%i * -1 + 255, %i * -1 + 255] : memref<256x256xf64>
    %8 = arith.divf %6, %7 : f64
    affine.store %8, %x[%i * -1 + 255] : memref<256xf64>
  }
  return
}

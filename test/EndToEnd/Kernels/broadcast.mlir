// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @broadcast(%seed: memref<1xi32>, %x: memref<4096xi32>) {
  affine.for %i = 0 to 4096 {
    %1 = affine.load %seed[0] : memref<1xi32>
    affine.store %1, %x[%i] : memref<4096xi32>
  }
  return
}

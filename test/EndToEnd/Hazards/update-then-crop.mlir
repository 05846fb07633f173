// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// Rescales a whole image in place, then takes vertical differences over a window of it.
// Fused into the second nest, the update would miss the pixels outside the window and repeat on those inside.
func.func @kernel(%image: memref<71x67xi32>, %offsets: memref<67xi32>, %window: memref<37x41xi32>) {
  %five = arith.constant 5 : i32
  affine.for %i = 0 to 71 {
    affine.for %j = 0 to 67 {
      %pixel = affine.load %image[%i, %j] : memref<71x67xi32>
      %offset = affine.load %offsets[%j] : memref<67xi32>
      %scaled = arith.muli %pixel, %five : i32
      %new = arith.addi %scaled, %offset : i32
      affine.store %new, %image[%i, %j] : memref<71x67xi32>
    }
  }
  affine.for %i = 0 to 37 {
    affine.for %j = 0 to 41 {
      %above = affine.load %image[%i + 9, %j + 13] : memref<71x67xi32>
      %below = affine.load %image[%i + 10, %j + 13] : memref<71x67xi32>
      %step = arith.subi %below, %above : i32
      affine.store %step, %window[%i, %j] : memref<37x41xi32>
    }
  }
  return
}

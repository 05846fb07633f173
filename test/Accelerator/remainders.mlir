// A multiple of a remainder needs one word of a tile for each instance, not its whole period.
// RUN: grid-run %s --machine=scratchpad --grid=2x2 --memory=8 | FileCheck %s
// CHECK: bit for bit

func.func @wrap(%x: memref<93xi32>, %y: memref<61xi32>) {
  affine.for %i = 0 to 61 {
    %even = affine.load %x[(%i * 2) mod 62] : memref<93xi32>
    %falling = affine.load %x[92 - (%i mod 31) * 3] : memref<93xi32>
    %mirrored = affine.load %x[30 - (%i + 5) mod 31] : memref<93xi32>
    %part = arith.subi %even, %falling : i32
    %sum = arith.xori %part, %mirrored : i32
    affine.store %sum, %y[%i] : memref<61xi32>
  }
  return
}

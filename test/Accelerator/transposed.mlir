// A transposed convolution adds into words that several iterations share. Its taps run in turn, and the rest is spread.

// RUN: grid-run %s --machine=scratchpad 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: {{^  peak-ops +[0-9]{1,2} }}
// CHECK: bit for bit

func.func @transposed(%in: memref<12x12xf32>, %w: memref<3x3xf32>, %out: memref<25x25xf32>) {
  affine.for %y = 0 to 12 {
    affine.for %x = 0 to 12 {
      affine.for %r = 0 to 3 {
        affine.for %s = 0 to 3 {
          %a = affine.load %in[%y, %x] : memref<12x12xf32>
          %b = affine.load %w[%r, %s] : memref<3x3xf32>
          %old = affine.load %out[2 * %y + %r, 2 * %x + %s] : memref<25x25xf32>
          %product = arith.mulf %a, %b : f32
          %new = arith.addf %old, %product : f32
          affine.store %new, %out[2 * %y + %r, 2 * %x + %s] : memref<25x25xf32>
        }
      }
    }
  }
  return
}

// Adds one to each pixel, and leaves the other arrays alone.
func.func @bump(%pixels: memref<2xi8>, %counts-in: memref<2xi32>, %offsets: memref<2xi16>) {
  %one = arith.constant 1 : i8
  affine.for %i = 0 to 2 {
    %old = affine.load %pixels[%i] : memref<2xi8>
    %new = arith.addi %old, %one : i8
    affine.store %new, %pixels[%i] : memref<2xi8>
  }
  return
}

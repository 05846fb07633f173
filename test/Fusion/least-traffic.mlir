// Words on which no result depends need not move, and bound no energy.

// DEFINE: %{entry} =
// DEFINE: %{run} = grid-run %s --entry=%{entry} --machine=%S/Inputs/buffer.yaml --keep=stores \
// DEFINE:   | FileCheck %s --implicit-check-not=' 0.{{[0-9]+}} times' --check-prefix=%{entry}

// REDEFINE: %{entry} = diagonal
// RUN: %{run}
// diagonal: times the least possible of 128
func.func @diagonal(%x: memref<64x64xf32>, %y: memref<64xf32>) {
  %all = memref.alloc() : memref<64x64xf32>
  linalg.exp ins(%x : memref<64x64xf32>) outs(%all : memref<64x64xf32>)
  affine.for %i = 0 to 64 {
    %word = affine.load %all[%i, %i] : memref<64x64xf32>
    %square = arith.mulf %word, %word : f32
    affine.store %square, %y[%i] : memref<64xf32>
  }
  return
}

// One row of a product needs one row of `a` and all of `b`: 32 + 512 + 16.
// REDEFINE: %{entry} = row
// RUN: %{run}
// row: times the least possible of 560
func.func @row(%a: memref<64x32xf32>, %b: memref<32x16xf32>, %y: memref<16xf32>) {
  %zero = arith.constant 0.0 : f32
  %all = memref.alloc() : memref<64x16xf32>
  linalg.fill ins(%zero : f32) outs(%all : memref<64x16xf32>)
  linalg.matmul ins(%a, %b : memref<64x32xf32>, memref<32x16xf32>) outs(%all : memref<64x16xf32>)
  affine.for %j = 0 to 16 {
    %word = affine.load %all[0, %j] : memref<64x16xf32>
    %square = arith.mulf %word, %word : f32
    affine.store %square, %y[%j] : memref<16xf32>
  }
  return
}

// Nothing sees the first value of `y`, so `x` is not needed.
// REDEFINE: %{entry} = overwritten
// RUN: %{run}
// overwritten: times the least possible of 128
func.func @overwritten(%x: memref<64xf32>, %z: memref<64xf32>, %y: memref<64xf32>) {
  linalg.exp ins(%x : memref<64xf32>) outs(%y : memref<64xf32>)
  linalg.exp ins(%z : memref<64xf32>) outs(%y : memref<64xf32>)
  return
}

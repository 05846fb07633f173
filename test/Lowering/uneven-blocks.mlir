// RUN: grid-run %s --grid=5x1 --json | FileCheck %s

// Blocks of 23 and of 24 words drift apart, so only the first two processors
// have a word for their neighbour. The others must send nothing.
// CHECK-COUNT-2: "words": 2,
func.func @shifted(%x: memref<23xi32> {grid.layout = #grid.layout<(i) -> ((i * 5) floordiv 23, 0)>},
                   %y: memref<24xi32>) {
  affine.for %i = 0 to 23 {
    %a = affine.load %x[22 - %i] : memref<23xi32>
    %b = affine.load %y[23 - %i] : memref<24xi32>
    %sum = arith.addi %a, %b : i32
    affine.store %sum, %y[23 - %i] : memref<24xi32>
  }
  return
}

// Cyclic layouts take no more memory than blocks, and loops visit only their own indices.

// RUN: grid-run %s --entry=cyclic --grid=3x4 | FileCheck %s --check-prefixes=CHECK,SMALL
// RUN: grid-run %s --entry=in_blocks --grid=3x4 | FileCheck %s
// RUN: grid-run %s --entry=in_blocks --grid=3x4 --machine=systolic | FileCheck %s
// SMALL: energy 0 0
// SMALL: peak-memory 56 56
// CHECK: values match the sequential run, bit for bit

// RUN: grid-opt %s --grid-map='grid=3x4 entry=cyclic' | FileCheck %s --check-prefix=LOOPS
// LOOPS: !grid.buffer<8x1x7x1xi32>
// LOOPS-NOT: affine.if

func.func @cyclic(%A: memref<23x26xi32> {grid.layout = #grid.layout<(i, j) -> (i mod 3, j mod 4)>}) {
  affine.for %i = 0 to 23 {
    affine.for %j = 0 to 26 {
      %a = affine.load %A[%i, %j] : memref<23x26xi32>
      %b = arith.muli %a, %a : i32
      affine.store %b, %A[%i, %j] : memref<23x26xi32>
    }
  }
  return
}

// The loop over rows falls, and the last period is partial.
#dealt = #grid.layout<(i, j) -> ((i floordiv 2) mod 3, (j floordiv 3) mod 4)>
func.func @in_blocks(%A: memref<23x26xi32> {grid.layout = #dealt}, %B: memref<23x26xi32> {grid.layout = #dealt}) {
  affine.for %i = 0 to 22 {
    affine.for %j = 1 to 26 {
      %a = affine.load %A[22 - %i, %j - 1] : memref<23x26xi32>
      %b = affine.load %B[22 - %i, %j] : memref<23x26xi32>
      %sum = arith.addi %a, %b : i32
      affine.store %sum, %B[22 - %i, %j] : memref<23x26xi32>
    }
  }
  return
}

// If either witness is off by one in any figure, grid-run and --grid-cost=simulate fail and name it.

// RUN: grid-opt %s --grid-map='grid=2x2 machine=scratchpad' -o %t.grid.mlir
// RUN: %python %S/Inputs/miscount.py %t.grid.mlir | FileCheck %s --check-prefixes=CHECK,GRID
// RUN: grid-opt %s --grid-map=machine=single-core -o %t.core.mlir
// RUN: %python %S/Inputs/miscount.py %t.core.mlir | FileCheck %s --check-prefixes=CHECK,CORE

// CHECK-DAG: noticed: energy
// CHECK-DAG: noticed: wire_depth
// GRID-DAG: noticed: peak_memory
// GRID-DAG: noticed: compute_steps
// GRID-DAG: noticed: reads of x in scratchpad
// GRID-DAG: noticed: writes of x in processor
// CORE-DAG: noticed: cells

func.func @square(%x: memref<4xi32>) {
  affine.for %i = 0 to 4 {
    %word = affine.load %x[%i] : memref<4xi32>
    %square = arith.muli %word, %word : i32
    affine.store %square, %x[%i] : memref<4xi32>
  }
  return
}

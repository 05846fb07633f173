// A shift by one and a quarter blocks is two halos, in either direction.

// RUN: grid-opt %s --grid-normalize --grid-choose-mapping=grid=1x8 --grid-tile --grid-parallelize \
// RUN:   --grid-distribute | FileCheck %s --implicit-check-not=grid.redistribute
// RUN: grid-run %s --grid=1x8 --entry=forward | FileCheck %s --check-prefix=REPORT
// RUN: grid-run %s --grid=1x8 --entry=backward | FileCheck %s --check-prefix=REPORT
// RUN: grid-run %s --grid=1x8 --entry=both_ways
// REPORT: energy by op halo of x (line {{[0-9]+}}): 33{{$}}
// REPORT: bit for bit

#blocks = #grid.layout<(i) -> (0, i floordiv 4)>

// CHECK-LABEL: @forward
// CHECK-DAG: grid.halo %x{{.*}} by (0, 1)
// CHECK-DAG: grid.halo %x{{.*}} by (0, 2)
func.func @forward(%x: memref<32xf32> {grid.layout = #blocks}, %y: memref<32xf32> {grid.layout = #blocks}) {
  affine.for %i = 5 to 32 {
    %word = affine.load %x[%i - 5] : memref<32xf32>
    %old = affine.load %y[%i] : memref<32xf32>
    %sum = arith.addf %old, %word : f32
    affine.store %sum, %y[%i] : memref<32xf32>
  }
  return
}

// CHECK-LABEL: @backward
// CHECK-DAG: grid.halo %x{{.*}} by (0, -1)
// CHECK-DAG: grid.halo %x{{.*}} by (0, -2)
func.func @backward(%x: memref<32xf32> {grid.layout = #blocks}, %y: memref<32xf32> {grid.layout = #blocks}) {
  affine.for %i = 0 to 27 {
    %word = affine.load %x[%i + 5] : memref<32xf32>
    %old = affine.load %y[%i] : memref<32xf32>
    %sum = arith.addf %old, %word : f32
    affine.store %sum, %y[%i] : memref<32xf32>
  }
  return
}

// CHECK-LABEL: @both_ways
// CHECK-DAG: grid.halo %x{{.*}} by (0, -2)
// CHECK-DAG: grid.halo %x{{.*}} by (0, -1)
// CHECK-DAG: grid.halo %x{{.*}} by (0, 1)
// CHECK-DAG: grid.halo %x{{.*}} by (0, 2)
func.func @both_ways(%x: memref<32xf32> {grid.layout = #blocks}, %y: memref<32xf32> {grid.layout = #blocks}) {
  affine.for %i = 5 to 27 {
    %before = affine.load %x[%i - 5] : memref<32xf32>
    %after = affine.load %x[%i + 5] : memref<32xf32>
    %old = affine.load %y[%i] : memref<32xf32>
    %product = arith.mulf %before, %old : f32
    %sum = arith.addf %product, %after : f32
    affine.store %sum, %y[%i] : memref<32xf32>
  }
  return
}

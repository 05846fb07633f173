// DEFINE: %{options} = machine=eyeriss grid=2x2 mapping="i:2 | k:2 | i:2@row k:2@col | i:3 k:2"
// RUN: grid-opt %s --grid-normalize --grid-choose-mapping='%{options}' -o %t.mapped
// RUN: FileCheck %s --check-prefix=MAPPED < %t.mapped
// RUN: grid-opt %t.mapped --grid-tile -o %t.lowered
// RUN: FileCheck %s < %t.lowered

// A dump stands alone, and costs what the whole pipeline does.
// RUN: grid-run %t.mapped --output-dir=%t.a | FileCheck %s --check-prefixes=COUNTS,RIGHT
// RUN: grid-run %t.lowered --output-dir=%t.b | FileCheck %s --check-prefix=COUNTS
// RUN: diff -r %t.a %t.b
// RUN: grid-opt %s --grid-map='%{options}' --grid-cost=simulate -o /dev/null

// The simulator and the analysis enforce the capacity of a store.
// RUN: sed 's/capacity = 110592 bytes/capacity = 20/' %t.lowered | not grid-run - 2>&1 | FileCheck %s --check-prefix=FULL

// MAPPED: tiling "d0:2 | d1:2 | d0:2@row d1:2@col | d0:3 d1:2"

// CHECK:      %[[HOME:.*]] = grid.home %A
// CHECK:      %[[STAGED:.*]] = grid.alloc "A_buffer" : !grid.buffer<6x7xi32 in "buffer">
// CHECK:      %[[TILE:.*]] = grid.alloc "A_tile" : !grid.buffer<3x2xi32>
// CHECK:      scf.for
// CHECK:        grid.send %[[HOME]]{{.*}} to %[[STAGED]]
// CHECK:        scf.for
// CHECK:          grid.send %[[STAGED]]{{.*}} to %[[TILE]]
// CHECK:          arith.muli %{{.*}} : i32
// CHECK:      grid.free %[[TILE]]

// COUNTS: dram A 77 0
// COUNTS: dram x 7 0
// COUNTS: dram y 11 11
// COUNTS: buffer x 14 7
// RIGHT:  values match the sequential run, bit for bit

// FULL: error: {{.*}}buffer

func.func @matvec(%A: memref<11x7xi32>, %x: memref<7xi32>, %y: memref<11xi32>) {
  affine.for %i = 0 to 11 {
    affine.for %k = 0 to 7 {
      %a = affine.load %A[%i, %k] : memref<11x7xi32>
      %b = affine.load %x[%k] : memref<7xi32>
      %old = affine.load %y[%i] : memref<11xi32>
      %product = arith.muli %a, %b : i32
      %sum = arith.addi %old, %product : i32
      affine.store %sum, %y[%i] : memref<11xi32>
    }
  }
  return
}

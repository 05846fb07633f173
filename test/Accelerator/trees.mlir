// Behind stores, shared tiles take the route that their nest names.

// DEFINE: %{route} = pipeline
// DEFINE: %{run} = grid-opt %s --grid-normalize | sed 's/grid.nest {/grid.nest via %{route} {/' \
// DEFINE:   | grid-run - --machine=scratchpad --grid=1x12

// Twelve processors share x. Between its fetch and the write-back of y, it takes 11 hops in a
// pipeline, and at most 3 in a tree.
// RUN: %{run} --mapping='i:12@col | i:2 k:12' | FileCheck %s -DDEPTH=13
// The sums of 12 processors meet in the same way.
// RUN: %{run} --mapping='k:12@col | i:24' | FileCheck %s -DDEPTH=13
// REDEFINE: %{route} = tree
// RUN: %{run} --mapping='i:12@col | i:2 k:12' | FileCheck %s -DDEPTH=5
// RUN: %{run} --mapping='k:12@col | i:24' | FileCheck %s -DDEPTH=5
// Two lines of six lie side by side, and neither tree reaches into the other line.
// RUN: %{run} --mapping='k:2@col i:6@col | i:4 k:6' | FileCheck %s -DDEPTH=5
// RUN: %{run} --mapping='i:2@col k:6@col | i:12 k:2' | FileCheck %s -DDEPTH=5

// CHECK: depth [[DEPTH]] [[DEPTH]]
// CHECK: bit for bit

// A nest keeps its route when it is split or fused, and the report names it.
// RUN: grid-opt %root/examples/small-matmul.mlir --grid-normalize | sed 's/grid.nest {/grid.nest via tree {/' \
// RUN:   | grid-run - --machine=eyeriss | FileCheck %s --check-prefix=KEPT
// KEPT: is tiled '{{.*}}' via tree

// The search takes trees where they serve its objective.
// RUN: grid-opt %root/examples/matmul.mlir --grid-normalize \
// RUN:   --grid-choose-mapping='machine=scratchpad objective=depth' | FileCheck %s --check-prefix=CHOSEN
// RUN: grid-opt %root/examples/matmul.mlir --grid-normalize \
// RUN:   --grid-choose-mapping='machine=scratchpad objective=energy' | not grep 'via tree'
// CHOSEN: grid.nest {{.*}} via tree {

func.func @matvec(%A: memref<24x12xi32>, %x: memref<12xi32>, %y: memref<24xi32>) {
  affine.for %i = 0 to 24 {
    affine.for %k = 0 to 12 {
      %a = affine.load %A[%i, %k] : memref<24x12xi32>
      %b = affine.load %x[%k] : memref<12xi32>
      %old = affine.load %y[%i] : memref<24xi32>
      %product = arith.muli %a, %b : i32
      %sum = arith.addi %old, %product : i32
      affine.store %sum, %y[%i] : memref<24xi32>
    }
  }
  return
}

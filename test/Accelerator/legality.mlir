// DEFINE: %{run} = grid-run %s --machine=scratchpad --grid=2x2
// DEFINE: %{right} = FileCheck %s --check-prefix=RIGHT

// The sequence is the user's to choose: a wavefront of any slope, or the loops in turn.
// RUN: %{run} --entry=sweep --mapping='(i, j) -> place (0, 0) time (i * 2 + j |)' | %{right}
// RUN: %{run} --entry=sweep --mapping='(i, j) -> place (0, 0) time (j, i |)' | %{right}
// RUN: %{run} --entry=sum --mapping='(i, r, s) -> place (i floordiv 2, 0) time (r | s floordiv 2)' | %{right}
// RIGHT: values match the sequential run, bit for bit

// RUN: rm -f %t
// DEFINE: %{refuse} = not %{run} 2>> %t
// RUN: %{refuse} --entry=sweep --mapping='(i, j) -> place (0, 0) time (i |)'
// CHECK: error: illegal mapping: S0(1, 2) reads u[1, 1] after S0(1, 1) writes it, but the mapping gives both one time of the sequence
// RUN: %{refuse} --entry=sweep --mapping='(i, j) -> place (0, 0) time (j - i, i |)'
// CHECK: error: illegal mapping: S0(2, 1) reads u[1, 1] after S0(1, 1) writes it, but the mapping gives it an earlier time
// RUN: %{refuse} --entry=sweep --mapping='(i, j) -> place (0, 0) time (i, j)'
// CHECK: error: expected a time with 1 '|', one for each level of stores, but S0 has 0; write time (SEQUENCE | scratchpad)
// RUN: %{refuse} --entry=sweep --mapping='(i, j) -> place (0, 0) time (i floordiv 2, j |)'
// CHECK: error: in the tiling of S0: expected each entry before the first '|' to be a number, a further loop, or a wavefront

// RUN: %{refuse} --entry=sum --mapping='s:2 r:4 | i:2@row | i:2 s:2'
// CHECK: error: illegal mapping: S0(0, 1, 0) reads y[0] after S0(0, 0, 3) writes it, but the mapping gives it an earlier time; {{.*}} or pass --reassociate
// RUN: %{refuse} --entry=sum --mapping='i:2@row | i:2 s:4 r:4'
// CHECK: error: illegal mapping: {{.*}} orders the loops so that it comes first
// RUN: %{refuse} --entry=sum --mapping='(i, r, s) -> place (1 - i floordiv 2, 0) time (|)'
// CHECK: error: in the tiling of S0: expected a mapping that is made of the digits of its loops, such as <(i, r, s) -> place (i floordiv 2, 0) time (|)>; {{.*}} tiling "| i:2@row | i:2 r:4 s:4"
// RUN: %{refuse} --entry=sum --mapping='(i, r, s) -> place (i, 0) time (|)'
// CHECK: error: in the tiling of S0: the factors at @row multiply to 4, but the grid has 2 rows

// RUN: %{refuse} --entry=pair --mapping='S0: (i) -> place (0, 0) time (|); S1: (i) -> place (0, 0) time (|)'
// CHECK: error: expected the times of S0 and S1 to have the same loops until a number tells them apart
// RUN: %{refuse} --entry=resident
// CHECK: error: 'x' resides in "cache", but arrays can stay only in a store that has one copy, and holds both inputs and outputs; name scratchpad
// RUN: not grid-run %s --entry=resident 2>> %t
// CHECK: error: x resides in a store, but this machine has none
// RUN: FileCheck %s < %t

func.func @sweep(%u: memref<5x5xi32>) {
  affine.for %i = 1 to 5 {
    affine.for %j = 1 to 5 {
      %north = affine.load %u[%i - 1, %j] : memref<5x5xi32>
      %west = affine.load %u[%i, %j - 1] : memref<5x5xi32>
      %sum = arith.addi %north, %west : i32
      affine.store %sum, %u[%i, %j] : memref<5x5xi32>
    }
  }
  return
}

func.func @sum(%x: memref<4x4x4xf32>, %y: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    affine.for %r = 0 to 4 {
      affine.for %s = 0 to 4 {
        %old = affine.load %y[%i] : memref<4xf32>
        %term = affine.load %x[%i, %r, %s] : memref<4x4x4xf32>
        %sum = arith.addf %old, %term : f32
        affine.store %sum, %y[%i] : memref<4xf32>
      }
    }
  }
  return
}

func.func @pair(%x: memref<4xindex>, %y: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    affine.store %i, %x[%i] : memref<4xindex>
    affine.store %i, %y[%i] : memref<4xindex>
  }
  return
}

func.func @resident(%x: memref<4xindex> {grid.residence = #grid.residence<"cache">}) {
  affine.for %i = 0 to 4 {
    affine.store %i, %x[%i] : memref<4xindex>
  }
  return
}

// What only looks flattened, unrolled or tiled keeps its form and its values.

// DEFINE: %{entry} =
// DEFINE: %{check} = grid-run %s --entry=%{entry} --grid=2x3 --effort=0 | FileCheck %s --check-prefix=SAME \
// DEFINE:   && grid-opt %s --grid-normalize=entry=%{entry} | FileCheck %s --check-prefix

// SAME: bit for bit

// The column runs over the end of its row.
// REDEFINE: %{entry} = overlapping
// RUN: %{check} OVERLAPPING
// OVERLAPPING: %x: memref<48xi32>,
func.func @overlapping(%x: memref<48xi32>, %y: memref<5x9xi32>) {
  affine.for %i = 0 to 5 {
    affine.for %j = 0 to 9 {
      %a = affine.load %x[%i * 8 + %j] : memref<48xi32>
      affine.store %a, %y[%i, %j] : memref<5x9xi32>
    }
  }
  return
}

// The layout is written for the flat array.
// REDEFINE: %{entry} = pinned
// RUN: %{check} PINNED
// PINNED: %x: memref<48xi32>
func.func @pinned(%x: memref<48xi32> {grid.layout = #grid.layout<(i) -> snake(i floordiv 8)>}, %y: memref<6x8xi32>) {
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 8 {
      %a = affine.load %x[%i * 8 + %j] : memref<48xi32>
      affine.store %a, %y[%i, %j] : memref<6x8xi32>
    }
  }
  return
}

// The tiles settle the order of a floating-point sum.
// REDEFINE: %{entry} = tiled_sum
// RUN: %{check} SUM
// SUM: affine.for %ii
// SUM-NEXT: affine.for %jj
// SUM-NEXT: affine.for %i
// SUM-NEXT: affine.for %j
func.func @tiled_sum(%x: memref<8x8xf32>, %total: memref<f32>) {
  affine.for %ii = 0 to 2 {
    affine.for %jj = 0 to 2 {
      affine.for %i = 0 to 4 {
        affine.for %j = 0 to 4 {
          %a = affine.load %x[%ii * 4 + %i, %jj * 4 + %j] : memref<8x8xf32>
          %old = affine.load %total[] : memref<f32>
          %new = arith.addf %old, %a : f32
          affine.store %new, %total[] : memref<f32>
        }
      }
    }
  }
  return
}

// The two copies differ in an operation.
// REDEFINE: %{entry} = alternating
// RUN: %{check} ALTERNATING
// ALTERNATING: arith.addi
// ALTERNATING: arith.muli
func.func @alternating(%x: memref<16xi32>) {
  affine.for %i = 0 to 16 step 2 {
    %a = affine.load %x[%i] : memref<16xi32>
    %twice = arith.addi %a, %a : i32
    affine.store %twice, %x[%i] : memref<16xi32>
    %b = affine.load %x[%i + 1] : memref<16xi32>
    %square = arith.muli %b, %b : i32
    affine.store %square, %x[%i + 1] : memref<16xi32>
  }
  return
}

// The square passes through a scalar to a loop that would be joined apart from it.
// REDEFINE: %{entry} = two_point_loops
// RUN: %{check} POINTS
// POINTS: affine.for %t
func.func @two_point_loops(%x: memref<16xi32>, %y: memref<4x16xi32>) {
  affine.for %t = 0 to 4 {
    affine.for %p = 0 to 4 {
      %a = affine.load %x[4 * %t + %p] : memref<16xi32>
      %square = arith.muli %a, %a : i32
      affine.for %q = 0 to 4 {
        affine.store %square, %y[%p, 4 * %t + %q] : memref<4x16xi32>
      }
    }
  }
  return
}

// The first iterations read what a scalar held before the nest.
// REDEFINE: %{entry} = scalar_from_before
// RUN: %{check} BEFORE
// BEFORE: affine.for %j
// BEFORE-NEXT: affine.for %p
func.func @scalar_from_before(%x: memref<4x4xi32>, %y: memref<4x4xi32>) {
  %last = memref.alloca() : memref<i32>
  %corner = affine.load %x[0, 0] : memref<4x4xi32>
  affine.store %corner, %last[] : memref<i32>
  affine.for %t = 0 to 1 {
    affine.for %j = 0 to 4 {
      affine.for %p = 0 to 4 {
        affine.if affine_set<(j) : (j - 1 >= 0)>(%j) {
          %a = affine.load %x[4 * %t + %p, %j] : memref<4x4xi32>
          affine.store %a, %last[] : memref<i32>
        }
        %b = affine.load %last[] : memref<i32>
        affine.store %b, %y[4 * %t + %p, %j] : memref<4x4xi32>
      }
    }
  }
  return
}

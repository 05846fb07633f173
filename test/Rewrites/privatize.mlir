// RUN: grid-opt %s --grid-normalize | FileCheck %s
// RUN: grid-run %s --entry=scalar --grid=3x2
// RUN: grid-run %s --entry=scratch_argument --grid=3x2
// RUN: grid-run %s --entry=carried --grid=3x2

// Each row gets its own sum, but the loop that accumulates does not.
// CHECK-LABEL: func @scalar
// CHECK-NEXT: arith.constant
// CHECK-NEXT: grid.nest
// CHECK-NEXT: %[[SUM:.*]] = memref.alloc() : memref<9xf32>
// CHECK: affine.store %{{.*}}, %[[SUM]][%_i]
func.func @scalar(%A: memref<9x7xf32>, %y: memref<9xf32>) {
  %zero = arith.constant 0.0 : f32
  %sum = memref.alloca() : memref<f32>
  affine.for %i = 0 to 9 {
    affine.store %zero, %sum[] : memref<f32>
    affine.for %j = 0 to 7 {
      %a = affine.load %A[%i, %j] : memref<9x7xf32>
      %old = affine.load %sum[] : memref<f32>
      %new = arith.addf %old, %a : f32
      affine.store %new, %sum[] : memref<f32>
    }
    %total = affine.load %sum[] : memref<f32>
    affine.store %total, %y[%i] : memref<9xf32>
  }
  return
}

// The caller sees the scratch array, so the last row's values still reach it.
// CHECK-LABEL: func @scratch_argument
// CHECK: memref.alloc() : memref<9x7xi32>
// CHECK: affine.if
// CHECK-NEXT: grid.stmt "S0.last0"
// CHECK-NEXT: affine.load
// CHECK-NEXT: affine.store %{{.*}}, %row[%_j]
func.func @scratch_argument(%A: memref<9x7xi32>, %row: memref<7xi32>) {
  affine.for %i = 0 to 9 {
    affine.for %j = 0 to 7 {
      %a = affine.load %A[%i, 6 - %j] : memref<9x7xi32>
      affine.store %a, %row[%j] : memref<7xi32>
    }
    affine.for %j = 0 to 7 {
      %r = affine.load %row[%j] : memref<7xi32>
      affine.store %r, %A[%i, %j] : memref<9x7xi32>
    }
  }
  return
}

// A value that goes from one iteration to the next stays where it is.
// CHECK-LABEL: func @carried
// CHECK-NOT: memref.alloc
func.func @carried(%x: memref<9xi32>, %last: memref<i32>) {
  affine.for %i = 0 to 9 {
    %before = affine.load %last[] : memref<i32>
    %own = affine.load %x[%i] : memref<9xi32>
    %new = arith.subi %own, %before : i32
    affine.store %new, %last[] : memref<i32>
  }
  return
}

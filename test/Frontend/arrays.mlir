// RUN: grid-opt --grid-normalize %s | FileCheck %s

// CHECK-NOT: @unused
// CHECK-NOT: @ones
// CHECK:     memref.global "private" constant @taps
// CHECK:     memref.global "private" @counts
// CHECK-NOT: memref.global
memref.global "private" constant @unused : memref<2xi32> = dense<[1, 2]>
memref.global "private" constant @ones : memref<4xi32> = dense<1>
memref.global "private" constant @taps : memref<4xi32> = dense<[3, 1, 4, 1]>
memref.global "private" @counts : memref<4xi32> = dense<[5, 9, 2, 6]>

// CHECK-LABEL: func @globals
// CHECK-SAME:  grid.words = 12
// CHECK-DAG:   %[[INITIAL:.*]] = memref.get_global @counts
// CHECK-DAG:   %[[COUNTS:.*]] = memref.alloc() : memref<4xi32>
// CHECK:       affine.load %[[INITIAL]][%_d0]
// CHECK-NEXT:  affine.store %{{.*}}, %[[COUNTS]][%_d0]
// CHECK:       arith.addi %{{.*}}, %one
// CHECK-NEXT:  affine.store %{{.*}}, %[[COUNTS]][%_i]
// CHECK:       affine.load %[[COUNTS]][-%_i + 3]
func.func @globals(%x: memref<4xi32>) {
  %ones = memref.get_global @ones : memref<4xi32>
  %taps = memref.get_global @taps : memref<4xi32>
  affine.for %i = 0 to 4 {
    %written = memref.get_global @counts : memref<4xi32>
    %read = memref.get_global @counts : memref<4xi32>
    %tap = affine.load %taps[%i] : memref<4xi32>
    %one = affine.load %ones[%i] : memref<4xi32>
    %sum = arith.addi %tap, %one : i32
    affine.store %sum, %written[%i] : memref<4xi32>
    %count = affine.load %read[3 - %i] : memref<4xi32>
    affine.store %count, %x[%i] : memref<4xi32>
  }
  return
}

// CHECK-LABEL: func @subviews
// CHECK: affine.load %x[2, %_d1 * 2 + 1, %_d0 + 3]
func.func @subviews(%x: memref<3x9x8xi32>, %y: memref<5x4xi32>) {
  %plane = memref.subview %x[2, 1, 3] [1, 4, 5] [1, 2, 1] : memref<3x9x8xi32> to memref<4x5xi32, strided<[16, 1], offset: 155>>
  %turned = memref.transpose %plane (i, j) -> (j, i) : memref<4x5xi32, strided<[16, 1], offset: 155>> to memref<5x4xi32, strided<[1, 16], offset: 155>>
  memref.copy %turned, %y : memref<5x4xi32, strided<[1, 16], offset: 155>> to memref<5x4xi32>
  return
}

// CHECK-LABEL: func @reshapes
// CHECK: affine.load %x[%_d0, %_d1]
// CHECK: affine.load %x[%_d0, %_d1 * 3 + %_d2]
// CHECK: affine.load %x[%_d0 + 1, %_d1 + 2]
func.func @reshapes(%x: memref<4x6xi32>, %a: memref<24xi32>, %b: memref<4x2x3xi32>, %c: memref<3x4xi32>) {
  %flat = memref.collapse_shape %x [[0, 1]] : memref<4x6xi32> into memref<24xi32>
  memref.copy %flat, %a : memref<24xi32> to memref<24xi32>
  %deep = memref.expand_shape %flat [[0, 1, 2]] output_shape [4, 2, 3] : memref<24xi32> into memref<4x2x3xi32>
  memref.copy %deep, %b : memref<4x2x3xi32> to memref<4x2x3xi32>
  %corner = memref.reinterpret_cast %deep to offset: [8], sizes: [3, 4], strides: [6, 1] : memref<4x2x3xi32> to memref<3x4xi32, strided<[6, 1], offset: 8>>
  memref.copy %corner, %c : memref<3x4xi32, strided<[6, 1], offset: 8>> to memref<3x4xi32>
  return
}

// CHECK-LABEL: func @metadata
// CHECK: affine.load %x[%_d0, 2]
func.func @metadata(%x: memref<4x6xi32>, %y: memref<4xi32>) {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %x : memref<4x6xi32> -> memref<i32>, index, index, index, index, index
  %column = memref.reinterpret_cast %base to offset: [2], sizes: [4], strides: [%strides#0] : memref<i32> to memref<4xi32, strided<[?], offset: 2>>
  memref.copy %column, %y : memref<4xi32, strided<[?], offset: 2>> to memref<4xi32>
  return
}

// CHECK-LABEL: func @growing_scratch
// CHECK-NEXT:  memref.alloc() : memref<6xi32>
// CHECK-NOT:   dealloc
func.func @growing_scratch(%x: memref<6xi32>) {
  affine.for %i = 1 to 7 {
    %scratch = memref.alloc(%i) : memref<?xi32>
    %head = memref.subview %x[0] [%i] [1] : memref<6xi32> to memref<?xi32, strided<[1]>>
    memref.copy %head, %scratch : memref<?xi32, strided<[1]>> to memref<?xi32>
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %v = affine.load %scratch[%i - %j - 1] : memref<?xi32>
      affine.store %v, %x[%j] : memref<6xi32>
    }
    memref.dealloc %scratch : memref<?xi32>
  }
  return
}

// CHECK-LABEL: func @swapped_buffers
// CHECK-NOT: grid.nest "
// CHECK:     affine.if
func.func @swapped_buffers(%x: memref<8xi32>, %y: memref<8xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %last:2 = scf.for %t = %c0 to %c3 step %c1 iter_args(%from = %x, %to = %y) -> (memref<8xi32>, memref<8xi32>) {
    affine.for %i = 1 to 7 {
      %a = affine.load %from[%i - 1] : memref<8xi32>
      %b = affine.load %from[%i + 1] : memref<8xi32>
      %sum = arith.addi %a, %b : i32
      affine.store %sum, %to[%i] : memref<8xi32>
    }
    scf.yield %to, %from : memref<8xi32>, memref<8xi32>
  }
  %v = memref.load %last#0[%c3] : memref<8xi32>
  return %v : i32
}

// Only the first result can be computed in place.
// CHECK-LABEL: func @returned
// CHECK-SAME:  %result0: memref<4xi32> {grid.result = 0 : i64}, %result1: memref<4xi32> {grid.result = 1 : i64})
// CHECK-SAME:  grid.words = 8
// CHECK-NOT:   memref.alloc
// CHECK:       affine.store %{{.*}}, %result0[%_i]
// CHECK:       affine.load %result0[%_d0]
// CHECK-NEXT:  affine.store %{{.*}}, %result1[%_d0]
func.func @returned(%x: memref<4xi32>) -> (memref<4xi32>, memref<4xi32>) {
  %y = memref.alloc() : memref<4xi32>
  affine.for %i = 0 to 4 {
    %v = affine.load %x[%i] : memref<4xi32>
    affine.store %v, %y[%i] : memref<4xi32>
    %old = memref.atomic_rmw addi %v, %x[%i] : (i32, memref<4xi32>) -> i32
  }
  return %y, %y : memref<4xi32>, memref<4xi32>
}

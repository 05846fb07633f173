// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// Five steps of a lopsided stencil on a torus, whose border cells repeat the opposite edge.
// Each step refreshes the borders by copies between views, rows before columns so that the corners come out right.
func.func @kernel(%field: memref<61x55xi32>) {
  %three = arith.constant 3 : i32
  %next = memref.alloc() : memref<59x53xi32>
  %inside = memref.subview %field[1, 1] [59, 53] [1, 1] : memref<61x55xi32> to memref<59x53xi32, strided<[55, 1], offset: 56>>
  %top_border = memref.subview %field[0, 1] [1, 53] [1, 1] : memref<61x55xi32> to memref<1x53xi32, strided<[55, 1], offset: 1>>
  %top_edge = memref.subview %field[1, 1] [1, 53] [1, 1] : memref<61x55xi32> to memref<1x53xi32, strided<[55, 1], offset: 56>>
  %bottom_edge = memref.subview %field[59, 1] [1, 53] [1, 1] : memref<61x55xi32> to memref<1x53xi32, strided<[55, 1], offset: 3246>>
  %bottom_border = memref.subview %field[60, 1] [1, 53] [1, 1] : memref<61x55xi32> to memref<1x53xi32, strided<[55, 1], offset: 3301>>
  %left_border = memref.subview %field[0, 0] [61, 1] [1, 1] : memref<61x55xi32> to memref<61x1xi32, strided<[55, 1]>>
  %left_edge = memref.subview %field[0, 1] [61, 1] [1, 1] : memref<61x55xi32> to memref<61x1xi32, strided<[55, 1], offset: 1>>
  %right_edge = memref.subview %field[0, 53] [61, 1] [1, 1] : memref<61x55xi32> to memref<61x1xi32, strided<[55, 1], offset: 53>>
  %right_border = memref.subview %field[0, 54] [61, 1] [1, 1] : memref<61x55xi32> to memref<61x1xi32, strided<[55, 1], offset: 54>>
  affine.for %t = 0 to 5 {
    memref.copy %bottom_edge, %top_border : memref<1x53xi32, strided<[55, 1], offset: 3246>> to memref<1x53xi32, strided<[55, 1], offset: 1>>
    memref.copy %top_edge, %bottom_border : memref<1x53xi32, strided<[55, 1], offset: 56>> to memref<1x53xi32, strided<[55, 1], offset: 3301>>
    memref.copy %right_edge, %left_border : memref<61x1xi32, strided<[55, 1], offset: 53>> to memref<61x1xi32, strided<[55, 1]>>
    memref.copy %left_edge, %right_border : memref<61x1xi32, strided<[55, 1], offset: 1>> to memref<61x1xi32, strided<[55, 1], offset: 54>>
    affine.for %i = 0 to 59 {
      affine.for %j = 0 to 53 {
        %upper_left = affine.load %field[%i, %j] : memref<61x55xi32>
        %right = affine.load %field[%i + 1, %j + 2] : memref<61x55xi32>
        %below = affine.load %field[%i + 2, %j + 1] : memref<61x55xi32>
        %tripled = arith.muli %upper_left, %three : i32
        %sum = arith.addi %tripled, %right : i32
        %new = arith.subi %sum, %below : i32
        affine.store %new, %next[%i, %j] : memref<59x53xi32>
      }
    }
    memref.copy %next, %inside : memref<59x53xi32> to memref<59x53xi32, strided<[55, 1], offset: 56>>
  }
  memref.dealloc %next : memref<59x53xi32>
  return
}

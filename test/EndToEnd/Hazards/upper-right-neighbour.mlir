// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// Each cell takes in its new left neighbour and its new upper-right neighbour.
// The second dependence has direction (+,-), so rectangular tiles would read a cell before it is updated.
func.func @kernel(%grid: memref<67x71xi32>) {
  %three = arith.constant 3 : i32
  affine.for %i = 1 to 67 {
    affine.for %j = 1 to 70 {
      %upper_right = affine.load %grid[%i - 1, %j + 1] : memref<67x71xi32>
      %left = affine.load %grid[%i, %j - 1] : memref<67x71xi32>
      %own = affine.load %grid[%i, %j] : memref<67x71xi32>
      %tripled = arith.muli %upper_right, %three : i32
      %both = arith.addi %tripled, %left : i32
      %new = arith.addi %both, %own : i32
      affine.store %new, %grid[%i, %j] : memref<67x71xi32>
    }
  }
  return
}

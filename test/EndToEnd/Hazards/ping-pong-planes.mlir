// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// Seven steps of a drift that reads one plane of a buffer and writes the other; the planes have different borders.
// The plane is chosen by `t mod 2`, so each step overwrites what the step before it was reading.
func.func @kernel(%planes: memref<2x47x53xi32>) {
  %three = arith.constant 3 : i32
  affine.for %t = 0 to 7 {
    affine.for %i = 1 to 46 {
      affine.for %j = 1 to 52 {
        %above = affine.load %planes[%t mod 2, %i - 1, %j] : memref<2x47x53xi32>
        %right = affine.load %planes[%t mod 2, %i, %j + 1] : memref<2x47x53xi32>
        %lower_left = affine.load %planes[%t mod 2, %i + 1, %j - 1] : memref<2x47x53xi32>
        %tripled = arith.muli %above, %three : i32
        %sum = arith.addi %tripled, %right : i32
        %new = arith.subi %sum, %lower_left : i32
        affine.store %new, %planes[(%t + 1) mod 2, %i, %j] : memref<2x47x53xi32>
      }
    }
  }
  return
}

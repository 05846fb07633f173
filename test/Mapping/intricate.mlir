// The flows of these values are sets of so many pieces that sending them directly takes too long
// to compile. The nest is still spread, with its values through their homes.
// RUN: grid-opt %s --grid-normalize --grid-choose-mapping=grid=3x4 -o %t 2>&1 | not grep warning
// RUN: FileCheck %s < %t
// RUN: grid-run %t | FileCheck %s --check-prefix=VALUES

// CHECK: grid.nest {{.*}} via homes
// VALUES: bit for bit

func.func @scattered(%A: memref<9x9x8xi64>, %B: memref<8x7x7xi64>) {
  affine.for %i = 0 to 7 {
    affine.for %j = 0 to 7 {
      affine.for %k = 0 to 7 {
        %0 = affine.load %B[%j, %i, %k] : memref<8x7x7xi64>
        %1 = affine.load %B[%i, %j, %k] : memref<8x7x7xi64>
        %2 = affine.load %B[%i, %k, %j] : memref<8x7x7xi64>
        %3 = affine.load %A[%i, %j, %k + 1] : memref<9x9x8xi64>
        %4 = affine.load %A[%j, %i, %k] : memref<9x9x8xi64>
        %5 = arith.subi %0, %1 : i64
        %6 = arith.xori %2, %3 : i64
        %7 = arith.addi %5, %6 : i64
        %8 = arith.subi %7, %4 : i64
        affine.store %8, %A[%j + 1, (%i - %k + 2) mod 9, %k + 1] : memref<9x9x8xi64>
        %9 = affine.load %A[%k + 2, %j, %i mod 3] : memref<9x9x8xi64>
        affine.store %9, %B[%k, (%i + %k + 1) mod 7, %j] : memref<8x7x7xi64>
      }
    }
  }
  return
}

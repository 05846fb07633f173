// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @summed_area(%table: memref<128x128xi32>) {
  affine.for %i = 0 to 128 {
    affine.for %j = 0 to 128 {
      affine.if affine_set<(j) : (j - 1 >= 0)>(%j) {
        %1 = affine.load %table[%i, %j] : memref<128x128xi32>
        %2 = affine.load %table[%i, %j - 1] : memref<128x128xi32>
        %3 = arith.addi %1, %2 : i32
        affine.store %3, %table[%i, %j] : memref<128x128xi32>
      }
    }
  }
  affine.for %i = 1 to 128 {
    affine.for %j = 0 to 128 {
      %4 = affine.load %table[%i, %j] : memref<128x128xi32>
      %5 = affine.load %table[%i - 1, %j] : memref<128x128xi32>
      %6 = arith.addi %4, %5 : i32
      affine.store %6, %table[%i, %j] : memref<128x128xi32>
    }
  }
  return
}

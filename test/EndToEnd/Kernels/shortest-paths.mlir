// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @shortest_paths(%d: memref<96x96xi32>) {
  affine.for %via = 0 to 96 {
    affine.for %a = 0 to 96 {
      affine.for %b = 0 to 96 {
        %1 = affine.load %d[%a, %b] : memref<96x96xi32>
        %2 = affine.load %d[%a, %via] : memref<96x96xi32>
        %3 = affine.load %d[%via, %b] : memref<96x96xi32>
        %4 = arith.addi %2, %3 : i32
        %5 = arith.minsi %1, %4 : i32
        affine.store %5, %d[%a, %b] : memref<96x96xi32>
      }
    }
  }
  return
}

// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @interval_splits(%best: memref<96x96xi32>) {
  affine.for %lo = 0 to 96 {
    affine.for %hi = affine_map<(lo) -> (lo * -1 + 96)>(%lo) to 96 {
      affine.for %cut = affine_map<(lo) -> (lo * -1 + 95)>(%lo) to affine_map<(hi) -> (hi)>(%hi) {
        %1 = affine.load %best[%lo * -1 + 95, %hi] : memref<96x96xi32>
        %2 = affine.load %best[%lo * -1 + 95, %cut] : memref<96x96xi32>
        %3 = affine.load %best[%cut + 1, %hi] : memref<96x96xi32>
        %4 = arith.addi %2, %3 : i32
        %5 = arith.maxsi %1, %4 : i32
        affine.store %5, %best[%lo * -1 + 95, %hi] : memref<96x96xi32>
      }
    }
  }
  return
}

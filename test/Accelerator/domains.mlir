// The loops give this domain a constraint that Tiled IR leaves out. Both must lead to the same bounds.
// RUN: grid-run %s --grid=5x1 --machine=eyeriss --keep=stores | FileCheck %s
// CHECK: bit for bit

func.func @band(%A: memref<5x6xf64>) {
  affine.for %i = 0 to 7 {
    affine.for %j = affine_map<(i) -> (i floordiv 2)>(%i) to 7 step 3 {
      affine.for %k = max affine_map<(i) -> (0, i - 1)>(%i) to min affine_map<(i) -> (7, i + 1)>(%i) {
        %first = affine.load %A[4, %i floordiv 2] : memref<5x6xf64>
        %last = affine.for %l = affine_map<(j) -> (j + 1)>(%j) to 4 iter_args(%sum = %first) -> (f64) {
          %term = affine.load %A[%l mod 2 + 1, (%i + 2) mod 6] : memref<5x6xf64>
          %next = arith.addf %sum, %term : f64
          affine.store %next, %A[%l, %i floordiv 2] : memref<5x6xf64>
          affine.yield %next : f64
        }
        affine.store %last, %A[0, 0] : memref<5x6xf64>
      }
    }
  }
  return
}

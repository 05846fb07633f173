// --grid-distribute names each transfer by the pattern of its moves.

// RUN: grid-opt %s --grid-normalize --grid-choose-mapping='grid=4x4 memory=200' --grid-tile --grid-parallelize --grid-distribute \
// RUN:   2>/dev/null | FileCheck %s
// RUN: grid-run %s --grid=4x4 --memory=200 --machine=systolic | FileCheck %s --check-prefix=RUNS
// RUNS: values match the sequential run, bit for bit

#words = #grid.layout<(i, j) -> (i, j)>
#west = #grid.layout<(i, j) -> (i, 0)>
func.func @kinds(%A: memref<4x4xi32> {grid.layout = #words}, %B: memref<4x4xi32> {grid.layout = #words},
                 %W: memref<4x4xi32> {grid.layout = #west}) {
  // CHECK: grid.transpose
  linalg.transpose ins(%A : memref<4x4xi32>) outs(%B : memref<4x4xi32>) permutation = [1, 0]
  // CHECK: grid.scatter
  memref.copy %W, %A : memref<4x4xi32> to memref<4x4xi32>
  // CHECK: grid.gather
  memref.copy %B, %W : memref<4x4xi32> to memref<4x4xi32>
  return
}

// The arrays are pinned to four of 64 processors, where their blocks alone take 432 words.
// The default of 172 grows for the mapping that spreads the work over those four.
// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: processors with [[WORDS:[45][0-9][0-9]]] words each
// CHECK: peak-ops 6912 6912
// CHECK: peak-memory [[WORDS]] [[WORDS]]
// CHECK: bit for bit

// A memory that the user gives does not.
// RUN: not grid-run %s --grid=8x8 --memory=172 2>&1 | FileCheck %s --check-prefix=GIVEN
// GIVEN: error: each processor needs {{[0-9]+}} words here, but has 172

#corner = #grid.layout<(i, j) -> (i floordiv 12, j floordiv 12)>
func.func @product(%A: memref<24x24xi32> {grid.layout = #corner},
                   %B: memref<24x24xi32> {grid.layout = #corner},
                   %C: memref<24x24xi32> {grid.layout = #corner}) {
  linalg.matmul ins(%A, %B : memref<24x24xi32>, memref<24x24xi32>) outs(%C : memref<24x24xi32>)
  return
}

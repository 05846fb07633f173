// RUN: not grid-run %s 2>&1 | FileCheck %s
// RUN: grid-run %s --no-simulate | FileCheck %s --check-prefix=STATIC

grid.machine @chip {version = 2, rows = 32, cols = 32}

// CHECK: limits.mlir:[[@LINE+1]]:1: error: the arguments and results take 16 GiB, past the limit of 8 GiB for a simulation; use smaller arrays, or --no-simulate
func.func @huge(%A: memref<32768x32768xf64>, %x: memref<1073741824xi64>)
    attributes {grid.machine = @chip} {
  // STATIC: A 32768x32768xf64 on 1024
  %a = grid.home %A[i, j] at (i floordiv 1024, j floordiv 1024) slot [i mod 1024, j mod 1024]
      : memref<32768x32768xf64> in !grid.buffer<1024x1024xf64>
  // STATIC: x 1073741824xi64 on 512
  %b = grid.home %x[i] at snake(i floordiv 2097152) slot [i mod 2097152]
      : memref<1073741824xi64> in !grid.buffer<2097152xi64>
  return
}

// A compiled send keeps the collective, the array and the line that it is for.

// RUN: grid-run %s --objective=energy --pareto \
// RUN:   --mapping='(i, j) -> place (i, j) time (0)' | FileCheck %s

// CHECK: Machine: spatial; objective: energy{{$}}
// CHECK: energy by array A: 40{{$}}
// CHECK: redistributions {{transpose|redistribute}} of A (line [[#@LINE+10]]): energy 40 for
// CHECK: Pareto front

#words = #grid.layout<(i, j) -> (i, j)>
grid.machine @chip {version = 2, rows = 4, cols = 4}

func.func @transpose(%A: memref<4x4xf32> {grid.layout = #words},
                     %B: memref<4x4xf32> {grid.layout = #words}) attributes {grid.machine = @chip} {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %a = affine.load %A[%j, %i] : memref<4x4xf32>
      affine.store %a, %B[%i, %j] : memref<4x4xf32>
    }
  }
  return
}

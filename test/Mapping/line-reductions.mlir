// DEFINE: %{entry} =
// DEFINE: %{flags} =
// DEFINE: %{ops} = grid-opt %s --grid-normalize=entry=%{entry} --grid-choose-mapping='grid=6x7 %{flags}' 2>/dev/null | FileCheck %s --check-prefix
// DEFINE: %{run} = grid-run %s --entry=%{entry} --grid=6x7

// WHOLE-NOT: grid.reduce

// The initial value is set in the same nest, and the blocks are uneven.
// REDEFINE: %{entry} = product
// RUN: %{ops} PRODUCT
// RUN: %{run} && %{run} --objective=energy
// PRODUCT: grid.reduce %{{.*}} over row via pipeline : memref<6x7x4xi32>
func.func @product(%A: memref<23x701xi32> {grid.layout = #grid.layout<(i, j) -> ((i * 6) floordiv 23, (j * 7) floordiv 701)>},
                   %x: memref<701xi32>, %y: memref<23xi32>) {
  %five = arith.constant 5 : i32
  affine.for %i = 0 to 23 {
    affine.store %five, %y[%i] : memref<23xi32>
    affine.for %j = 0 to 701 {
      %a = affine.load %A[%i, %j] : memref<23x701xi32>
      %b = affine.load %x[%j] : memref<701xi32>
      %term = arith.muli %a, %b : i32
      %old = affine.load %y[%i] : memref<23xi32>
      %new = arith.addi %old, %term : i32
      affine.store %new, %y[%i] : memref<23xi32>
    }
  }
  return
}

// Floating-point sums keep their order unless the user says otherwise. The
// reduction loop is the outer one, and leaves the first processors out.
// REDEFINE: %{entry} = columns
// RUN: %{ops} WHOLE
// REDEFINE: %{flags} = reassociate
// RUN: %{ops} COLUMNS
// RUN: %{run} --reassociate
// REDEFINE: %{flags} =
// COLUMNS: memref.alloc() {grid.layout = #grid.layout<(i, j, k) -> (i + 1, j + 2)>}
// COLUMNS: grid.reduce %{{.*}} over col {{.*}}: memref<5x5x2xf64>
func.func @columns(%A: memref<600x14xf64> {grid.layout = #grid.layout<(i, j) -> (i floordiv 100, j floordiv 2)>},
                   %sums: memref<14xf64>) {
  affine.for %i = 100 to 600 {
    affine.for %j = 4 to 14 {
      %a = affine.load %A[%i, %j] : memref<600x14xf64>
      %old = affine.load %sums[%j] : memref<14xf64>
      %new = arith.addf %a, %old : f64
      affine.store %new, %sums[%j] : memref<14xf64>
    }
  }
  return
}

// Cyclic rows have no longer a payload than blocks.
// REDEFINE: %{entry} = cyclic
// REDEFINE: %{flags} = memory=4000
// RUN: %{ops} CYCLIC
// RUN: %{run} --memory=4000
// REDEFINE: %{flags} =
// CYCLIC: grid.reduce %{{.*}} over row {{.*}}: memref<6x7x4xi32>
func.func @cyclic(%A: memref<23x700xi32> {grid.layout = #grid.layout<(i, j) -> ((i floordiv 2) mod 6, j floordiv 100)>},
                  %most: memref<23xi32>) {
  affine.for %i = 0 to 23 {
    affine.for %j = 0 to 700 {
      %a = affine.load %A[%i, %j] : memref<23x700xi32>
      %old = affine.load %most[%i] : memref<23xi32>
      %new = arith.maxsi %old, %a : i32
      affine.store %new, %most[%i] : memref<23xi32>
    }
  }
  return
}

// The first sum is carried in a value and used in its own nest, by a statement
// that is a reduction too.
// REDEFINE: %{entry} = twice
// RUN: %{ops} TWICE
// RUN: %{run}
// TWICE: grid.reduce %{{.*}} over row
// TWICE: grid.reduce %{{.*}} over row
func.func @twice(%A: memref<12x1400xi32> {grid.layout = #grid.layout<(i, j) -> (i floordiv 2, j floordiv 200)>},
                 %y: memref<12xi32>) {
  %one = arith.constant 1 : i32
  affine.for %i = 0 to 12 {
    %sum = affine.for %j = 0 to 1400 iter_args(%old = %one) -> i32 {
      %a = affine.load %A[%i, %j] : memref<12x1400xi32>
      %new = arith.addi %old, %a : i32
      affine.yield %new : i32
    }
    affine.for %j = 0 to 1400 {
      %a = affine.load %A[%i, %j] : memref<12x1400xi32>
      %term = arith.muli %a, %sum : i32
      %old = affine.load %y[%i] : memref<12xi32>
      %new = arith.addi %old, %term : i32
      affine.store %new, %y[%i] : memref<12xi32>
    }
  }
  return
}

// None of these can be split: a term that reads the running value, a sum that
// needs earlier sums, and one whose loop stays on a processor.
// REDEFINE: %{entry} = others
// RUN: %{ops} WHOLE
// RUN: %{run}
func.func @others(%A: memref<60x70xi32> {grid.layout = #grid.layout<(i, j) -> (i floordiv 10, j floordiv 10)>},
                  %B: memref<60x3xi32> {grid.layout = #grid.layout<(i, j) -> (i floordiv 10, 0)>},
                  %y: memref<60xi32> {grid.layout = #grid.layout<(i) -> (i floordiv 10, 0)>}) {
  affine.for %i = 0 to 60 {
    affine.for %j = 0 to 70 {
      %a = affine.load %A[%i, %j] : memref<60x70xi32>
      %old = affine.load %y[%i] : memref<60xi32>
      %again = affine.load %y[%i] : memref<60xi32>
      %term = arith.muli %a, %again : i32
      %new = arith.addi %old, %term : i32
      affine.store %new, %y[%i] : memref<60xi32>
    }
  }
  affine.for %i = 0 to 60 {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %a = affine.load %A[%i, %j] : memref<60x70xi32>
      %solved = affine.load %y[%j] : memref<60xi32>
      %term = arith.muli %a, %solved : i32
      %old = affine.load %y[%i] : memref<60xi32>
      %new = arith.addi %old, %term : i32
      affine.store %new, %y[%i] : memref<60xi32>
    }
  }
  affine.for %i = 0 to 60 {
    affine.for %j = 0 to 3 {
      %b = affine.load %B[%i, %j] : memref<60x3xi32>
      %old = affine.load %y[%i] : memref<60xi32>
      %new = arith.addi %old, %b : i32
      affine.store %new, %y[%i] : memref<60xi32>
    }
  }
  return
}

// A statement that divides its loops in the subscripts of its output is spread all the same.

// RUN: split-file %s %t
// DEFINE: %{run} = grid-run --machine=scratchpad --keep=stores
// DEFINE: %{check} = FileCheck %s --implicit-check-not=warning
// CHECK: bit for bit

// RUN: %{run} %t/flat-view.mlir 2>&1 | %{check}
// RUN: %{run} %t/other-rows.mlir 2>&1 | %{check}
// RUN: %{run} %t/strided.mlir 2>&1 | %{check}
// RUN: %{run} %t/rotation.mlir 2>&1 | %{check}
// RUN: %{run} %t/pairs.mlir 2>&1 | %{check}
// RUN: %{run} %t/last-wins.mlir 2>&1 | %{check}
// RUN: %{run} %t/heads.mlir 2>&1 | %{check}
// RUN: %{run} %t/returned.mlir 2>&1 | %{check}

// RUN: grid-opt %t/heads.mlir --grid-normalize --grid-choose-mapping='machine=scratchpad keep=stores' \
// RUN:   | FileCheck %s --check-prefix=HEADS
// HEADS: grid.stmt "S0" (%[[I:[^ ]+]] = %i, %[[P:[^ ]+]] = %{{[^ ]+}}, %[[Q:[^ ]+]] = %{{[^ ]+}}, %[[K:[^ ]+]] = %k)
// HEADS: affine.load %b[%[[K]], %[[P]] * 4 + %[[Q]]]
// HEADS: affine.store %{{.*}}, %c[%[[I]], %[[P]], %[[Q]]]

// A tiling names the loops of the source, so they stay.
// RUN: %{run} %t/heads.mlir --mapping='| i:6@row | k:8' | FileCheck %s --check-prefix=GIVEN
// GIVEN: S0 is tiled '| i:6@row | k:8'
// GIVEN: bit for bit

// A dataflow names no loops.
// RUN: %{run} %t/heads.mlir --mapping=c-stationary | FileCheck %s --check-prefix=DATAFLOW
// DATAFLOW: S0 is tiled '{{.*}}d{{[12]:[0-9]+}}@

// Loops over a whole row would fetch and write back the words between its two ends.
// RUN: %{run} %t/ring.mlir | FileCheck %s --check-prefix=RING
// RING: scratchpad y 0 32

// RUN: %{run} %t/own-scalar.mlir 2>&1 | %{check}
// RUN: %{run} %t/idle-neighbour.mlir 2>&1 | %{check}

// A result whose rows cut across those of the product is a copy, so that the product keeps its tiles.
// RUN: grid-opt %t/returned.mlir --grid-normalize | FileCheck %s --check-prefix=RETURNED
// RETURNED: memref.alloc() : memref<6x10xf32>
// RETURNED-NOT: affine.store {{.*}}floordiv

//--- flat-view.mlir
func.func @flat_view(%a: tensor<2x12x16xf32>, %b: tensor<384xf32>) -> tensor<384xf32> {
  %rows = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x12x16xf32> into tensor<24x16xf32>
  %flat = tensor.collapse_shape %rows [[0, 1]] : tensor<24x16xf32> into tensor<384xf32>
  %result = tensor.insert_slice %b into %flat[0] [384] [1] : tensor<384xf32> into tensor<384xf32>
  return %result : tensor<384xf32>
}

//--- other-rows.mlir
func.func @other_rows(%a: memref<6x10xf32>, %b: memref<4x15xf32>) {
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 10 {
      %word = affine.load %a[%i, %j] : memref<6x10xf32>
      affine.store %word, %b[(%i * 10 + %j) floordiv 15, (%i * 10 + %j) mod 15] : memref<4x15xf32>
    }
  }
  return
}

//--- strided.mlir
func.func @strided(%a: tensor<2x8x8xf32>, %b: tensor<1x8x3xf32>) -> tensor<2x8x2x4xf32> {
  %filled = tensor.insert_slice %b into %a[0, 0, 2] [1, 8, 3] [1, 1, 2] : tensor<1x8x3xf32> into tensor<2x8x8xf32>
  %result = tensor.expand_shape %filled [[0], [1], [2, 3]] output_shape [2, 8, 2, 4] : tensor<2x8x8xf32> into tensor<2x8x2x4xf32>
  return %result : tensor<2x8x2x4xf32>
}

//--- rotation.mlir
func.func @rotation(%x: memref<40xf32>, %y: memref<40xf32>) {
  affine.for %i = 0 to 40 {
    %word = affine.load %x[%i] : memref<40xf32>
    affine.store %word, %y[(%i + 3) mod 40] : memref<40xf32>
  }
  return
}

//--- pairs.mlir
func.func @pairs(%x: memref<61xf32>, %y: memref<21xf32>) {
  affine.for %i = 0 to 61 {
    %term = affine.load %x[%i] : memref<61xf32>
    %old = affine.load %y[%i floordiv 3] : memref<21xf32>
    %new = arith.subf %term, %old : f32
    affine.store %new, %y[%i floordiv 3] : memref<21xf32>
  }
  return
}

//--- last-wins.mlir
func.func @last_wins(%x: memref<6x12xf32>, %y: memref<12xf32>) {
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 12 {
      %word = affine.load %x[%i, %j] : memref<6x12xf32>
      affine.store %word, %y[(%j - %i) mod 12] : memref<12xf32>
    }
  }
  return
}

//--- heads.mlir
func.func @heads(%a: memref<6x8xf32>, %b: memref<8x12xf32>, %c: memref<6x3x4xf32>) {
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 12 {
      affine.for %k = 0 to 8 {
        %x = affine.load %a[%i, %k] : memref<6x8xf32>
        %y = affine.load %b[%k, %j] : memref<8x12xf32>
        %old = affine.load %c[%i, %j floordiv 4, %j mod 4] : memref<6x3x4xf32>
        %product = arith.mulf %x, %y : f32
        %new = arith.addf %old, %product : f32
        affine.store %new, %c[%i, %j floordiv 4, %j mod 4] : memref<6x3x4xf32>
      }
    }
  }
  return
}

//--- returned.mlir
func.func @returned(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>) -> tensor<4x15xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<6x10xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<6x10xf32>) -> tensor<6x10xf32>
  %product = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%zeros : tensor<6x10xf32>) -> tensor<6x10xf32>
  %flat = tensor.collapse_shape %product [[0, 1]] : tensor<6x10xf32> into tensor<60xf32>
  %result = tensor.expand_shape %flat [[0, 1]] output_shape [4, 15] : tensor<60xf32> into tensor<4x15xf32>
  return %result : tensor<4x15xf32>
}

//--- ring.mlir
func.func @ring(%x: memref<4x8xf32>, %y: memref<4x4096xf32>) {
  affine.for %r = 0 to 4 {
    affine.for %i = 0 to 8 {
      %word = affine.load %x[%r, %i] : memref<4x8xf32>
      affine.store %word, %y[%r, (%i + 4092) mod 4096] : memref<4x4096xf32>
    }
  }
  return
}

//--- own-scalar.mlir
func.func @own_scalar(%y: memref<6x3x4xf32>) attributes {grid.stage = #grid.stage<normal>} {
  grid.nest {
    affine.for %i = 0 to 6 {
      %two = arith.constant 2.0 : f32
      affine.for %j = 0 to 12 {
        grid.stmt "S0" (%_i = %i, %_j = %j) {
          affine.store %two, %y[%_i, %_j floordiv 4, %_j mod 4] : memref<6x3x4xf32>
        }
      }
    }
  }
  return
}

//--- idle-neighbour.mlir
func.func @idle_neighbour(%s: f32, %y: memref<3x4xf32>, %z: memref<12xf32>) attributes {grid.stage = #grid.stage<normal>} {
  grid.nest {
    affine.for %i = 0 to 12 {
      affine.for %j = 0 to 0 {
        grid.stmt "S0" (%_i = %i, %_j = %j) {
          affine.store %s, %y[(%_i + %_j) floordiv 4, (%_i + %_j) mod 4] : memref<3x4xf32>
        }
      }
      grid.stmt "S1" (%_i = %i) {
        affine.store %s, %z[%_i] : memref<12xf32>
      }
    }
  }
  return
}

// RUN: grid-opt %s | grid-opt | FileCheck %s
// RUN: grid-opt %s --mlir-print-op-generic | grid-opt | FileCheck %s
// RUN: grid-opt %s --emit-bytecode | grid-opt | FileCheck %s

// CHECK: grid.machine @chip {version = 2, rows = 8, cols = 8, memory = 1792}
grid.machine @chip {version = 2, rows = 8, cols = 8, memory = 1792}

// CHECK-LABEL: func @placed
// CHECK-SAME: #grid.layout<(i) -> snake(i floordiv 12)>
func.func @placed(%x: memref<96xi32> {grid.layout = #grid.layout<(a) -> snake(a floordiv 12)>})
    attributes {grid.machine = @chip} {
  // CHECK: grid.nest "a chain" {
  grid.nest "a chain" {
    affine.for %t = 0 to 8 {
      // CHECK: grid.step [0, %{{.*}}] {
      grid.step [0, %t] {
        %end = affine.apply affine_map<(t) -> (t + 1)>(%t)
        // CHECK: grid.parallel snake(%p) = (%{{.*}}) to (%{{.*}}) {
        grid.parallel snake(%p) = (%t) to (%end) {
          affine.for %i = 1 to 96 {
            // CHECK: grid.stmt "S0" (%k = %{{.*}})
            // CHECK-NEXT: where (1 <= k <= 40)
            // CHECK-NEXT: or (k >= 50) path [0, 0]
            // CHECK-NEXT: mapping <(k) -> place snake(k floordiv 12) time (0, pos) order (k)> {
            grid.stmt "S0" (%k = %i) where (0 < d0 <= 40) or (d0 >= 50) path [0, 0]
                mapping <(k) -> place snake(k floordiv 12) time (0, pos) order (k)> {
              %0 = affine.load %x[%k - 1] : memref<96xi32>
              affine.store %0, %x[%k] : memref<96xi32>
            }
          // CHECK: {grid.axis = #grid.axis<col>}
          } {grid.axis = #grid.axis<col>}
        }
      }
    }
  }
  return
}

// CHECK-LABEL: func @distributed
func.func @distributed(%A: memref<8x8xf64>) attributes {grid.machine = @chip} {
  %partials = memref.alloc() {grid.layout = #grid.layout<(i) -> zorder(i)>} : memref<64xi32>
  grid.nest {
    affine.for %t = 0 to 8 {
      // CHECK: grid.exchange {
      grid.exchange {
        // CHECK: grid.halo %A[i, j] from (row, col) by (1, 0)
        // CHECK-NEXT: where (row == 0, i == 1, col * 2 <= j <= col * 2 + 1) : memref<8x8xf64>
        grid.halo %A[a, b] from (r, c) by (1, 0)
            where (r == 0, a == 1, 2 * c <= b < 2 * c + 2) : memref<8x8xf64>
        // CHECK: grid.broadcast %A[i, j] from (row, col) to (to_row, to_col) at (%t)
        // CHECK-NEXT: where (col == t, to_row == row, i == row, j == col)
        grid.broadcast %A[i, j] from (r, c) to (r2, c2) at (t = %t)
            where (c == t, r2 == r, i == r, j == c) : memref<8x8xf64>
        // CHECK: grid.redistribute %A[i, j] from (row, col) to (to_row, to_col)
        // CHECK-NEXT: where none
        grid.redistribute %A[i, j] from (r, c) to (r2, c2) where none : memref<8x8xf64>
      }
      // CHECK: grid.exchange snake {
      grid.exchange snake {
        grid.halo %A[i, j] from (p) by (-1) where (i == p) : memref<8x8xf64>
      }
    }
  }
  // CHECK: grid.reduce %{{.*}} : memref<64xi32> {
  grid.reduce %partials : memref<64xi32> {
  ^bb0(%a: i32, %b: i32):
    // CHECK: grid.yield %{{.*}} : i32
    grid.yield %a : i32
  }
  // CHECK: grid.scan %{{.*}} : memref<64xi32> {
  grid.scan %partials : memref<64xi32> {
  ^bb0(%a: i32, %b: i32):
    grid.yield %b : i32
  }
  return
}

// CHECK-LABEL: func @combining
func.func @combining(%x: memref<2x3x5xi32> {grid.layout = #grid.layout<(i, j, k) -> (i + 1, j + 4)>}) {
  // CHECK: grid.reduce %{{.*}} over row via tree : memref<2x3x5xi32> {
  grid.reduce %x over row via tree : memref<2x3x5xi32> {
  ^bb0(%a: i32, %b: i32):
    grid.yield %a : i32
  }
  // CHECK: grid.all_reduce %{{.*}} over col : memref<2x3x5xi32> {
  grid.all_reduce %x over col : memref<2x3x5xi32> {
  ^bb0(%a: i32, %b: i32):
    grid.yield %a : i32
  }
  // CHECK: grid.scan %{{.*}} via pipeline : memref<2x3x5xi32> {
  grid.scan %x via pipeline : memref<2x3x5xi32> {
  ^bb0(%a: i32, %b: i32):
    grid.yield %a : i32
  }
  return
}

// CHECK-LABEL: func @messages
func.func @messages(%A: memref<96x96xf64>, %n: index) attributes {grid.machine = @chip} {
  // CHECK: %a = grid.home %A[i, j] at (i floordiv 12, j floordiv 12) slot [i - row * 12, j mod 12]
  // CHECK-NEXT: : memref<96x96xf64> in !grid.buffer<12x12xf64>
  %a = grid.home %A[i, j] at (i floordiv 12, j floordiv 12) slot [i - row * 12, j mod 12]
      : memref<96x96xf64> in !grid.buffer<12x12xf64>
  // CHECK: %panel = grid.alloc "panel" : !grid.buffer<12x4xf64>
  %panel = grid.alloc "panel" : !grid.buffer<12x4xf64>
  %word = grid.alloc : !grid.buffer<i32>
  // CHECK: grid.round (%r, %c) = (0, %n) to (8, 8) step (%n, 1) {
  grid.round (%r, %c) = (0, %n) to (8, 8) step (%n, 1) {
    // CHECK: grid.local %a : !grid.buffer<12x12xf64>
    %tile = grid.local %a : !grid.buffer<12x12xf64>
    %0 = affine.load %tile[0, 0] : memref<12x12xf64>
    // CHECK: grid.position zorder (%r, %c)
    %pos = grid.position zorder (%r, %c)
    // CHECK: grid.send %a[0, %c] size [12, 4] to %panel[0, 0] at (%r, 0) : !grid.buffer<12x12xf64> to !grid.buffer<12x4xf64>
    grid.send %a[0, %c] size [12, 4] to %panel[0, 0] at (%r, 0)
        : !grid.buffer<12x12xf64> to !grid.buffer<12x4xf64>
  }
  // CHECK: grid.layer "conv 1"
  grid.layer "conv 1"
  // CHECK: grid.round snake(%p) label "send of word" {
  grid.round snake(%p) label "send of word" {
    // CHECK: grid.send %[[WORD:.*]] to %[[WORD]] at snake(%p) :
    grid.send %word to %word at snake(%p) : !grid.buffer<i32> to !grid.buffer<i32>
  }
  // CHECK: grid.free %panel : !grid.buffer<12x4xf64>
  grid.free %panel : !grid.buffer<12x4xf64>
  return
}

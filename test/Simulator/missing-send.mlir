// RUN: grid-run %s
// RUN: sed '/^ *grid.send/d' %s | not grid-run - 2>&1 | FileCheck %s

grid.machine @chip {version = 2, rows = 1, cols = 2}

func.func @add(%X: memref<2xi32>) attributes {grid.machine = @chip} {
  %x = grid.home %X[i] at (0, i) slot [] : memref<2xi32> in !grid.buffer<i32>
  %west = grid.alloc "west" : !grid.buffer<i32>
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    grid.send %x to %west at (0, 1) : !grid.buffer<i32> to !grid.buffer<i32>
  }
  grid.round (%row, %col) = (0, 1) to (1, 2) {
    %own = grid.local %x : !grid.buffer<i32>
    %staged = grid.local %west : !grid.buffer<i32>
    %a = affine.load %own[] : memref<i32>
    %b = affine.load %staged[] : memref<i32>
    %sum = arith.addi %a, %b : i32
    // CHECK: :[[#@LINE-2]]:12: error: processor (0, 1) computes with a word of buffer 'west' that was never written
    // CHECK: :[[#@LINE-4]]:10: note: the word is loaded here
    affine.store %sum, %own[] : memref<i32>
  }
  return
}

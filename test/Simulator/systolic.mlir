// The target depends on data, so only the simulator can see how far it is.

// RUN: grid-run %s --arg=0=1
// RUN: grid-run %s --arg=0=2 --machine=spatial
// RUN: not grid-run %s --arg=0=2 2>&1 | FileCheck %s

grid.machine @chip {version = 2, rows = 1, cols = 3, links = "neighbours"}

func.func @aim(%X: memref<index>) attributes {grid.machine = @chip} {
  %x = grid.home %X[] at (0, 0) slot [] : memref<index> in !grid.buffer<index>
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    %own = grid.local %x : !grid.buffer<index>
    %target = affine.load %own[] : memref<index>
    // CHECK: :[[#@LINE+1]]:5: error: processor (0, 0) sends buffer 'X' over 2 hops to (0, 2), but a systolic machine links only neighbours; forward
    grid.send %x to %x at (0, %target) : !grid.buffer<index> to !grid.buffer<index>
  }
  return
}

// RUN: grid-run %s --no-simulate | FileCheck %s

// A round of one processor takes no more of the limit on visits for lying on a
// large grid.

// CHECK: energy 600000

!word = !grid.buffer<i32>

grid.machine @chip {version = 2, rows = 1, cols = 4096}

func.func @corner() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  affine.for %t = 0 to 600000 {
    grid.round (%row, %col) = (0, 0) to (1, 1) {
      affine.if affine_set<(r, t) : (t - r >= 0)>(%row, %t) {
        grid.send %word to %word at (0, 1) : !word to !word
      }
    }
  }
  return
}

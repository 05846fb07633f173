// Rounds that are long enough for threads. In the last, the processors from row
// `%bad` on load past their buffers.

!part = !grid.buffer<100000xi32>

grid.machine @chip {version = 2, rows = 4, cols = 2}

func.func @late(%X: memref<8x100000xi32>, %bad: index) attributes {grid.machine = @chip} {
  %x = grid.home %X[p, i] at (p floordiv 2, p mod 2) slot [i] : memref<8x100000xi32> in !part
  affine.for %t = 0 to 100 {
    grid.round (%row, %col) {
      %own = grid.local %x : !part
      %shift = affine.apply affine_map<(t, r)[b] -> ((t floordiv 99) * 4 + r - b)>(%t, %row)[%bad]
      %past = affine.max affine_map<(s) -> (s - 3, 0)>(%shift)
      affine.for %i = 0 to 100000 {
        %at = arith.addi %i, %past : index
        %word = memref.load %own[%at] : memref<100000xi32>
        %square = arith.muli %word, %word : i32
        affine.store %square, %own[%i] : memref<100000xi32>
      }
    }
  }
  return
}

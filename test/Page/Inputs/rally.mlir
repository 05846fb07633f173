// Two processors pass a word back and forth.
!word = !grid.buffer<f64>

grid.machine @pair {version = 2, rows = 1, cols = 2}

func.func @rally(%X: memref<2xf64>, %rounds: index) attributes {grid.machine = @pair} {
  %x = grid.home %X[i] at (0, i) slot [] : memref<2xf64> in !word
  affine.for %t = 0 to %rounds {
    grid.round (%row, %col) {
      %other = affine.apply affine_map<(col) -> (1 - col)>(%col)
      grid.send %x to %x at (0, %other) : !word to !word
    }
  }
  return
}

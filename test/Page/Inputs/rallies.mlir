// Two layers of an odd number of rounds, too many for a step of the player each.
!word = !grid.buffer<f64>

grid.machine @pair {version = 2, rows = 1, cols = 2}

func.func @rallies(%X: memref<2xf64>) attributes {grid.machine = @pair} {
  %x = grid.home %X[i] at (0, i) slot [] : memref<2xf64> in !word
  grid.layer "first"
  affine.for %t = 0 to 3001 {
    grid.round (%row, %col) {
      %other = affine.apply affine_map<(col) -> (1 - col)>(%col)
      grid.send %x to %x at (0, %other) : !word to !word
    }
  }
  grid.layer "<img src=x>"
  affine.for %t = 0 to 3001 {
    grid.round (%row, %col) {
      %other = affine.apply affine_map<(col) -> (1 - col)>(%col)
      grid.send %x to %x at (0, %other) : !word to !word
    }
  }
  return
}

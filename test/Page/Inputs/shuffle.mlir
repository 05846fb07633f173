// In each round, every processor sends a word to one that is far away, and to
// another one than in the round before. Hardly any two arrows are alike.
!word = !grid.buffer<f64>

grid.machine @chip {version = 2, rows = 256, cols = 256}

func.func @shuffle(%X: memref<256x256xf64>, %rounds: index) attributes {grid.machine = @chip} {
  %x = grid.home %X[i, j] at (i, j) slot [] : memref<256x256xf64> in !word
  affine.for %t = 0 to %rounds {
    grid.round (%row, %col) {
      %down = affine.apply affine_map<(r, c, t) -> ((r + c * 16 + t) mod 256)>(%row, %col, %t)
      %across = affine.apply affine_map<(d, c) -> ((c + d * 16) mod 256)>(%down, %col)
      grid.send %x to %x at (%down, %across) : !word to !word
    }
  }
  return
}

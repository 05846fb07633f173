// Two processors send to the same word of a third.

!word = !grid.buffer<i32>

grid.machine @chip {version = 2, rows = 4, cols = 1}

func.func @collide(%X: memref<4xi32>) attributes {grid.machine = @chip} {
  %x = grid.home %X[i] at (i, 0) slot [] : memref<4xi32> in !word
  grid.round (%row, %col) = (0, 0) to (2, 1) {
    grid.send %x to %x at (3, 0) : !word to !word
  }
  return
}

// A message program written by hand: the word at (0, 0) reaches every processor
// of an 8x8 grid. In each round, the corner of a square sends it to the corners
// of the other three quadrants, which are the next round's squares.
//
//   grid-run examples/quadrant-broadcast.mlir
//
// It costs energy 112, depth 3, wire-depth 14 and 9 steps.

!word = !grid.buffer<f64>

grid.machine @chip {version = 2, rows = 8, cols = 8}

func.func @broadcast(%X: memref<8x8xf64>) attributes {grid.machine = @chip} {
  // Processor (i, j) holds X[i, j] in a buffer of one word.
  %x = grid.home %X[i, j] at (i, j) slot [] : memref<8x8xf64> in !word

  %one = arith.constant 1 : index
  %whole = arith.constant 8 : index
  affine.for %level = 0 to 3 {
    %side = arith.shrui %whole, %level : index
    %half = arith.shrui %side, %one : index

    // Only the corners of the squares take part.
    grid.round (%row, %col) = (0, 0) to (8, 8) step (%side, %side) {
      %south = arith.addi %row, %half : index
      %east = arith.addi %col, %half : index
      grid.send %x to %x at (%row, %east) : !word to !word
      grid.send %x to %x at (%south, %col) : !word to !word
      grid.send %x to %x at (%south, %east) : !word to !word
    }
  }
  return
}

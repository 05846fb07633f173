!word = !grid.buffer<1xi32>
grid.machine @chip {version = 2, rows = 2, cols = 2, memory = 8}

func.func @simulation() attributes {grid.machine = @chip} {
  %unset = grid.alloc "unset" : !word
  grid.round (%row, %col) {
    %own = grid.local %unset : !word
    %word = affine.load %own[0] : memref<1xi32>
    %twice = arith.addi %word, %word : i32
  }
  return
}

func.func @both() attributes {grid.machine = @chip} {
  %unset = grid.alloc "unset" : !word
  grid.round (%row, %col) {
    %own = grid.local %unset : !word
    %word = affine.load %own[0] : memref<1xi32>
    %twice = arith.addi %word, %word : i32
  }
  %large = grid.alloc "large" : !grid.buffer<9xi32>
  return
}

func.func @long() attributes {grid.machine = @chip} {
  %large = grid.alloc "large" : !grid.buffer<9xi32>
  affine.for %turn = 0 to 1000000000000000 {
    grid.round (%row, %col) {
      grid.send %large to %large at (%col, %row) : !grid.buffer<9xi32> to !grid.buffer<9xi32>
    }
  }
  return
}

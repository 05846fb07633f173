// RUN: grid-opt %s --grid-cost --verify-diagnostics

!word = !grid.buffer<1xf32>
grid.machine @chip {version = 2, rows = 2, cols = 3, links = "neighbours"}

// A copy to oneself and a send of no words are no messages.
// expected-remark @below {{energy = 1, depth = 1,}}
func.func @neighbours() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    grid.send %word to %word at (0, 0) : !word to !word
    grid.send %word to %word at (0, 1) : !word to !word
    grid.send %word[0] size [%col] to %word[0] at (1, 2) : !word to !word
  }
  return
}

func.func @diagonal() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    // expected-error @below {{processor (0, 0) sends to (1, 1), which is 2 hops away, but a systolic machine links only neighbours; forward the words a hop a round, or use --machine=spatial}}
    grid.send %word to %word at (1, 1) : !word to !word
  }
  return
}
